//! `print<scalar-evolution>`, in LLVM's notation.

use irpad_analysis::scalar_evolution::{
    Expressions, Memo, MinMax, ScalarEvolution, Scev, ScevKind,
};
use irpad_analysis::{ConstantRange, Loop, LoopInfo};
use irpad_ir::{ApInt, CastOp, DomTree, Flags, FunctionView, Inst, Module, Op, Printer, Value};

use crate::{Context, Line, Listing};

pub fn scalar_evolution(module: &Module, context: &mut Context) {
    let mut printer = Printer::new(module);
    for (function, body) in module.bodies() {
        let (f, loops, tree) = (module.view(function), LoopInfo::of(body), DomTree::of(body));
        let (name, mut memo) = (printer.global_text(function), Memo::default());
        let mut evolution = ScalarEvolution::new(f, &loops, &tree, &mut memo);
        let mut writer = Writer { printer: &mut printer, f, loops: &loops };
        let counts = loops.all().iter().flat_map(|it| writer.counts(&mut evolution, it)).collect();
        let values = body.all_insts().filter_map(|inst| writer.classify(&mut evolution, inst));
        let lines = values.flatten().collect();
        context.list(Listing { title: format!("Classifying expressions for: {name}"), lines });
        let title = format!("Determining loop execution counts for: {name}");
        context.list(Listing { title, lines: counts });
    }
}

struct Writer<'a, 'm> {
    printer: &'a mut Printer<'m>,
    f: FunctionView<'m>,
    loops: &'a LoopInfo,
}

impl Writer<'_, '_> {
    fn value(&mut self, value: impl Into<Value>) -> String {
        self.printer.value_text(self.f.function(), value.into())
    }

    fn classify(&mut self, evolution: &mut ScalarEvolution, inst: Inst) -> Option<[Line; 2]> {
        let is_comparison = matches!(self.f.op(inst), Op::ICmp(_) | Op::FCmp(_));
        let scev = evolution.of(inst.into()).filter(|_| !is_comparison)?;
        let [unsigned, signed] = [false, true].map(|it| range_text(&evolution.range(scev, it)));
        let mut text = format!("-->  {} U: {unsigned} S: {signed}", self.text(evolution, scev));
        if let Some(home) = self.loops.loop_for(self.f.block_of(inst)?) {
            let count = evolution.backedge_taken_count(home.id()).exact;
            let last = count.and_then(|count| evolution.exit_value(scev, home.id(), count));
            let last = last.map_or("<<Unknown>>".to_owned(), |last| self.text(evolution, last));
            text += &format!("  Exits: {last}");
        }
        let (spans, inst) =
            (vec![self.f.origin(inst).span], self.printer.inst_text(self.f.function(), inst));
        let first = Line { depth: 0, text: inst.trim().to_owned(), spans: spans.clone() };
        Some([first, Line { depth: 1, text, spans }])
    }

    fn counts(&mut self, evolution: &mut ScalarEvolution, counted: &Loop) -> Vec<Line> {
        let (header, count) =
            (self.value(counted.header()), evolution.backedge_taken_count(counted.id()));
        let line = |depth, text, block| Line { depth, text, spans: vec![self.f.block_span(block)] };
        let total = |what: &str, known: Option<String>| match known {
            Some(known) => format!("Loop {header}: {what} is {known}"),
            None => format!("Loop {header}: Unpredictable {what}."),
        };
        let max = count.max.map(|max| max.to_unsigned().to_string());
        let max = line(0, total("constant max backedge-taken count", max), counted.header());
        let exact = count.exact.map(|exact| self.text(evolution, exact));
        let (f, exits) = (self.f, evolution.exit_counts(counted.id()));
        let line = |depth, text, block| Line { depth, text, spans: vec![f.block_span(block)] };
        let mut lines = vec![line(0, total("backedge-taken count", exact), counted.header())];
        for (block, count) in exits.iter().filter(|_| exits.len() > 1) {
            let exact =
                count.exact.map_or("unpredictable".to_owned(), |it| self.text(evolution, it));
            lines.push(line(1, format!("exit count for {}: {exact}", self.value(*block)), *block));
        }
        lines.push(max);
        lines
    }

    fn text(&mut self, all: &Expressions, scev: Scev) -> String {
        let mut joined = |between: &str| {
            let operands = all[scev].operands().into_iter().map(|operand| self.text(all, operand));
            operands.collect::<Vec<_>>().join(between)
        };
        match all[scev] {
            ScevKind::Constant(ref int) if int.width() == 1 => int.is_one().to_string(),
            ScevKind::Constant(ref int) => int.to_signed().to_string(),
            ScevKind::Unknown(value) => self.value(value),
            ScevKind::Cast(op, inner) => {
                let from = if op == CastOp::PtrToInt {
                    "ptr".to_owned()
                } else {
                    format!("i{}", all.width(inner))
                };
                format!("({} {from} {} to i{})", op.keyword(), joined(""), all.width(scev))
            }
            ScevKind::Add(_, flags) => format!("({}){}", joined(" + "), flags_text(flags)),
            ScevKind::Mul(_) => format!("({})", joined(" * ")),
            ScevKind::UDiv(..) => format!("({})", joined(" /u ")),
            ScevKind::MinMax(kind, _) => format!("({})", joined(operator(kind))),
            ScevKind::AddRec(rec) => {
                let (mut terms, mut step) = (self.text(all, rec.start), rec.step);
                while let Some(next) = all.as_add_rec(step).filter(|it| it.in_loop == rec.in_loop) {
                    (terms, step) =
                        (format!("{terms},+,{}", self.text(all, next.start)), next.step);
                }
                let (step, header) =
                    (self.text(all, step), self.value(self.loops[rec.in_loop].header()));
                format!("{{{terms},+,{step}}}{}<{header}>", flags_text(rec.flags))
            }
        }
    }
}

fn operator(kind: MinMax) -> &'static str {
    match kind {
        MinMax::UMin => " umin ",
        MinMax::UMax => " umax ",
        MinMax::SMin => " smin ",
        MinMax::SMax => " smax ",
        MinMax::SequentialUMin => " umin_seq ",
    }
}

fn flags_text(flags: Flags) -> &'static str {
    match [Flags::NUW, Flags::NSW, Flags::NUSW].map(|flag| flags.contains(flag)) {
        [true, true, _] => "<nuw><nsw>",
        [true, ..] => "<nuw>",
        [_, true, _] => "<nsw>",
        [.., true] => "<nw>",
        _ => "",
    }
}

fn range_text(range: &ConstantRange) -> String {
    let (low, high) = range.ends();
    let after = high.add(&ApInt::new(high.width(), 1));
    if range.is_full() {
        "full-set".to_owned()
    } else {
        format!("[{},{})", low.to_signed(), after.to_signed())
    }
}
