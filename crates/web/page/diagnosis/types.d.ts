// Why a player loses, as the server sends it.

interface Finding {
  game: number;
  move: number;
  /** An earlier move at which it could still have gone otherwise. */
  last_chance: number | null;
  certainty: string;
  text: string;
}

interface HabitSummary {
  title: string;
  advice: string;
  cost: number;
  /** Its cost and its count, in words. */
  text: string;
  examples: Finding[];
}

/** Its grids hold rows from the top. */
interface HeatMap {
  title: string;
  walls: boolean[][];
  layers: { title: string; counts: number[][] }[];
}

interface PlayerDiagnosis {
  name: string;
  verdict: string;
  habits: HabitSummary[];
  totals: { title: string; own: number; opponents: number }[];
  heat_maps: HeatMap[];
  lists: { title: string; count: number; findings: Finding[] }[];
}

interface Diagnosis {
  profile: Profile;
  /** What the game calls a step of its replay. */
  turn: string;
  method: string;
  games: number;
  players: PlayerDiagnosis[];
  notes: string[];
}

/** The address of a finding's replay, at that place of its scrubber. */
type FindingLink = (finding: Finding, place: number) => string;
