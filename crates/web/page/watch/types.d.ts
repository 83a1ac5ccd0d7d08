// Lists of games, and replays.

interface CollectionSummary {
  id: string;
  game: string;
  title: string;
  kind: string;
  is_single?: boolean;
  progress: RunProgress | null;
}

/** How far a match or a tournament has got. Only the page's own match can be paused. */
interface RunProgress {
  done: number;
  planned: number | null;
  /** Whether a test or a time limit may end it sooner. */
  is_at_most: boolean;
  state: "running" | "paused" | "stopped" | "finished";
}

interface Filter {
  /** Whose games. */
  name: string | null;
  /** The same as a place among the players, which an address may give instead. */
  player: number | null;
  show: string;
  page: number;
}

/** How A compares with B, as `match --json` gives it. */
interface Comparison {
  score: number | null;
  elo: number | null;
  elo_interval: Pair<number> | null;
  verdict: string;
}

/** One player's games against an opponent, or against all. */
interface MeetingResult {
  player: number;
  /** Lost, drawn and won. */
  results: [number, number, number];
  faults: number;
  comparison: Comparison;
}

interface Standing {
  player: number;
  name: string;
  rank: number | null;
  points: number;
  wins: number;
  draws: number;
  losses: number;
  /** The games that it was given for sitting out. */
  byes: number;
  faults: number;
  rating: number | null;
  rating_error: number | null;
  broken: string | null;
  /** Each opponent, and the points taken from it. */
  against: Pair<number>[];
}

interface ListedGame {
  number: number;
  players: Pair<number>;
  is_finished: boolean;
  winner: number | null;
  margin: number | null;
  forfeit: string | null;
}

interface Listing {
  game: string;
  /** Changes whenever the rest does, under one filter. */
  version: string;
  /** How often its database has been replaced. */
  replacements: number;
  progress: RunProgress | null;
  /** Whether its games are those of two players, and no tournament's. */
  is_duel: boolean;
  is_tournament: boolean;
  title: string;
  notes: string[];
  total: number;
  planned: number | null;
  players: string[];
  subject: number | null;
  meetings: MeetingResult[];
  /** In place of the meetings, for a whole tournament. */
  standings: Standing[] | null;
  scoring: string;
  knockout: { round_of: number; players: Pair<number>; points: Pair<number>; winner: number }[];
  matching: number;
  page: number;
  pages: number;
  games: ListedGame[];
}

interface BestMove {
  name: string;
  notes: Notes | null;
}

interface ReplayedMove {
  seat: number;
  name: string;
  notes: Notes | null;
  /** What its player printed on it. */
  log?: string;
  /** Its player forfeited in place of moving. */
  failed?: boolean;
  /** What best would have played, once it has been asked. */
  best?: BestMove | null;
}

interface Turn {
  changes: object;
  moves: ReplayedMove[];
}

interface Replay<T = Turn> {
  profile: Profile;
  players: Pair<string>;
  facts: Pair<string>[];
  ending: string | null;
  logs: Pair<string>;
  first_logs?: Pair<string | null>;
  line: Line | null;
  layout: unknown;
  frame: Frame;
  turns: T[];
}
