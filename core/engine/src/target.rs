//! opt's `-mtriple` and `-data-layout`, which replace the module's own.

use irpad_ir::{DataLayout, Diagnostic, Module, Pointers, Span};
use irpad_syntax::{Options, Parsed};

/// What LLVM 22 infers, by architecture, for a system other than Apple's and Windows.
const LAYOUTS: [(&str, &str); 9] = [
    ("x86_64", "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"),
    (
        "i386 i686",
        "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128",
    ),
    (
        "aarch64 arm64",
        "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32",
    ),
    ("riscv32", "e-m:e-p:32:32-i64:64-n32-S128"),
    ("riscv64", "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"),
    ("wasm32", "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"),
    ("nvptx64", "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"),
    (
        "spir64 spirv64",
        "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-\
         n8:16:32:64-G1",
    ),
    (
        "amdgcn",
        "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-\
         p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-\
         v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9",
    ),
];

#[derive(Default)]
pub struct Target {
    pub triple: Option<String>,
    pub layout: Option<DataLayout>,
}

impl Target {
    pub fn or(self, other: Self) -> Self {
        Self { triple: self.triple.or(other.triple), layout: self.layout.or(other.layout) }
    }

    /// The flags that say this, each with a space after it.
    pub fn flags(&self) -> String {
        let triple = self.triple.iter().map(|it| format!("-mtriple={it} "));
        triple.chain(self.layout.iter().map(|it| format!("-data-layout={} ", it.text()))).collect()
    }

    /// [`Request::pipeline`](crate::Request::pipeline) for these passes on this target.
    pub fn pipeline(&self, passes: String) -> String {
        let flags = self.flags();
        if flags.is_empty() { passes } else { format!("{flags}-passes='{passes}'") }
    }

    /// Reads a module for this target.
    pub fn parse(&self, source: &[u8], options: Options) -> Parsed {
        let mut parsed = irpad_syntax::parse(source, options);
        match parsed.module.as_ref().map(|module| self.layout_for(module)) {
            // The layout decides the alignments that the text leaves out, and its last one counts.
            Some(Ok(Some(layout))) => {
                let line = format!("\ntarget datalayout = \"{}\"", layout.text());
                parsed.module =
                    irpad_syntax::parse(&[source, line.as_bytes()].concat(), options).module;
            }
            Some(Err(warning)) => parsed.diagnostics.push(*warning),
            _ => {}
        }
        parsed.module.iter_mut().for_each(|module| self.apply(module));
        parsed
    }

    /// For a module whose alignments are settled.
    pub fn apply(&self, module: &mut Module) {
        if let Ok(Some(layout)) = self.layout_for(module) {
            module.set_data_layout(layout);
        }
        if let Some(triple) = &self.triple {
            module.header_mut().triple = Some(module.names.intern(triple));
        }
    }

    /// The layout that is to replace the module's, or a warning that the triple's is not known.
    /// The releases of opt that have typed pointers infer none.
    fn layout_for(&self, module: &Module) -> Result<Option<DataLayout>, Box<Diagnostic>> {
        let lacks_one = self.layout.is_none() && module.data_layout().text().is_empty();
        let is_inferred = lacks_one && module.dialect().pointers == Pointers::Opaque;
        let Some(triple) = self.triple.as_ref().filter(|_| is_inferred) else {
            return Ok(self.layout.clone());
        };
        let architecture = triple.split('-').next();
        let is_elf = !["apple", "darwin", "win", "mingw"].iter().any(|it| triple.contains(it));
        let row = LAYOUTS.iter().find(|row| row.0.split(' ').any(|it| Some(it) == architecture));
        row.filter(|_| is_elf).map(|row| row.1.parse().ok()).ok_or_else(|| {
            let message = format!("irpad does not know the data layout of '{triple}'");
            let warning = Diagnostic::warning(Span::default(), message);
            Box::new(warning.with_help("LLVM's default is used; give another with -data-layout"))
        })
    }
}
