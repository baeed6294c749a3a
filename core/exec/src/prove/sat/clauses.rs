//! Hands the gates that matter to batsat, and runs it within the budget.

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, lbool};

use super::gates::{Circuit, Gate, Wire};
use crate::prove::budget::{Budget, Result};

const VARIABLE_STEPS: u64 = 8;
const CLAUSE_STEPS: u64 = 3;
const DECISION_STEPS: u64 = 3;
const CONFLICT_STEPS: u64 = 30;
/// The conflicts that are allowed before anything is known of their cost.
const FIRST_SLICE: u64 = 50;

pub struct Clauses {
    solver: batsat::Solver<Meter>,
    /// For each gate that the solver has been told of.
    literals: Vec<Option<Lit>>,
}

/// Stops the solver after so many conflicts. It cannot see propagations, which are what takes the
/// time, so the solver runs in slices and is charged after each.
#[derive(Default)]
struct Meter {
    conflicts_left: u64,
    learning_steps: u64,
}

impl Callbacks for Meter {
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        self.conflicts_left = self.conflicts_left.saturating_sub(1);
        self.learning_steps += CONFLICT_STEPS + clause.len() as u64;
    }

    fn stop(&self) -> bool {
        self.conflicts_left == 0
    }
}

impl Clauses {
    pub fn new() -> Self {
        let solver = batsat::Solver::new(SolverOpts::default(), Meter::default());
        Self { solver, literals: Vec::new() }
    }

    pub fn require(&mut self, circuit: &Circuit, wire: Wire) -> Result<()> {
        let literal = self.encode(circuit, wire)?;
        self.solver.add_clause_reuse(&mut vec![literal]);
        Ok(())
    }

    /// Whether all that is required can hold while `assumed` does.
    pub fn solve(&mut self, circuit: &Circuit, assumed: Wire) -> Result<bool> {
        let assumed = self.encode(circuit, assumed)?;
        let mut conflicts = FIRST_SLICE;
        loop {
            let (answer, steps) = self.run(circuit.budget, assumed, conflicts);
            if answer != lbool::UNDEF {
                return Ok(answer == lbool::TRUE);
            }
            circuit.budget.check()?;
            let affordable = circuit.budget.left().saturating_mul(conflicts) / steps.max(1);
            conflicts = (affordable / 2).clamp(FIRST_SLICE, 3 * conflicts);
        }
    }

    /// The value of every gate in the last model. Inputs that did not matter are false.
    pub fn values(&self, circuit: &Circuit) -> Vec<bool> {
        circuit.budget.spend(circuit.gates().len() as u64 / 8);
        let mut values: Vec<bool> = Vec::with_capacity(circuit.gates().len());
        for (index, &gate) in circuit.gates().iter().enumerate() {
            let of = |wire: Wire| values[wire.gate()] != wire.is_negated();
            values.push(match gate {
                Gate::False => false,
                Gate::Input => {
                    self.literals[index].is_some_and(|it| self.solver.value_lit(it) == lbool::TRUE)
                }
                Gate::And(a, b) => of(a) && of(b),
                Gate::Xor(a, b) => of(a) != of(b),
                Gate::Select(condition, a, b) => of(if of(condition) { a } else { b }),
                Gate::Majority(a, b, c) => of(if of(a) == of(b) { a } else { c }),
            });
        }
        values
    }

    fn run(&mut self, budget: &Budget, assumed: Lit, conflicts: u64) -> (lbool, u64) {
        *self.solver.cb_mut() = Meter { conflicts_left: conflicts, learning_steps: 0 };
        let before = self.searching_steps();
        let answer = self.solver.solve_limited(&[assumed]);
        let steps = self.searching_steps() - before + self.solver.cb().learning_steps;
        budget.spend(steps);
        (answer, steps)
    }

    fn searching_steps(&self) -> u64 {
        self.solver.num_propagations() + DECISION_STEPS * self.solver.num_decisions()
    }

    fn encode(&mut self, circuit: &Circuit, root: Wire) -> Result<Lit> {
        self.literals.resize(circuit.gates().len(), None);
        let mut pending = vec![root.gate()];
        while let Some(&index) = pending.last() {
            if self.literals[index].is_some() {
                pending.pop();
                continue;
            }
            let (gate, waiting) = (circuit.gates()[index], pending.len());
            pending.extend(gate.inputs().map(Wire::gate).filter(|&it| self.literals[it].is_none()));
            if pending.len() == waiting {
                let output = Lit::new(self.solver.new_var_default(), true);
                self.literals[index] = Some(output);
                let count = self.define(output, gate);
                circuit.budget.charge(VARIABLE_STEPS + count * CLAUSE_STEPS)?;
            }
        }
        Ok(self.literal(root))
    }

    /// Says what `out` is, and gives the number of clauses that took.
    fn define(&mut self, out: Lit, gate: Gate) -> u64 {
        let mut inputs = [out; 3];
        for (input, wire) in inputs.iter_mut().zip(gate.inputs()) {
            *input = self.literal(wire);
        }
        let [a, b, c] = inputs;
        let clauses: &[&[Lit]] = match gate {
            Gate::False => &[&[!out]],
            Gate::Input => &[],
            Gate::And(..) => &[&[!out, a], &[!out, b], &[out, !a, !b]],
            Gate::Xor(..) => &[&[!out, a, b], &[!out, !a, !b], &[out, !a, b], &[out, a, !b]],
            Gate::Select(..) => &[&[!out, !a, b], &[out, !a, !b], &[!out, a, c], &[out, a, !c]],
            Gate::Majority(..) => &[
                &[!out, a, b],
                &[!out, a, c],
                &[!out, b, c],
                &[out, !a, !b],
                &[out, !a, !c],
                &[out, !b, !c],
            ],
        };
        for clause in clauses {
            self.solver.add_clause_reuse(&mut clause.to_vec());
        }
        clauses.len() as u64
    }

    fn literal(&self, wire: Wire) -> Lit {
        let literal = self.literals[wire.gate()].expect("inputs are encoded first");
        if wire.is_negated() { !literal } else { literal }
    }
}
