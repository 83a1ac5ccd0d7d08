//! What a bot's author does to learn how good it is, and what it was thinking.

mod debugging;
mod logs;
mod rating;
mod rerunning;

use crate::harness::Desk;

/// Nothing here tests a deadline, however busy the machine is.
const PATIENT: &str = "--jobs 1 --margin 20s --startup 60s";

/// A desk with `team.py`, which runs `lines` on each move, and then takes its first legal action
/// unless they return. `turn` counts an agent's moves from 1.
fn desk_with_team(lines: &[&str]) -> Desk {
    let desk = Desk::new();
    write_team(&desk, lines);
    desk
}

fn write_team(desk: &Desk, lines: &[&str]) {
    let source = format!(
        "from captureAgents import CaptureAgent
def createTeam(first, second, isRed):
    return [Agent(first), Agent(second)]
class Agent(CaptureAgent):
    def chooseAction(self, state):
        turn = len(self.observationHistory)
        {}
        return state.getLegalActions(self.index)[0]
",
        lines.join("\n        ")
    );
    desk.write("team.py", source);
}
