// Lists of games, and replays.

interface CollectionSummary {
  id: string;
  game: string;
  title: string;
  kind: string;
  is_single?: boolean;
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
  title: string;
  notes: string[];
  total: number;
  planned: number | null;
  players: string[];
  subject: number | null;
  meetings: MeetingResult[];
  /** In place of the meetings, for a whole tournament. */
  standings: Standing[] | null;
  matching: number;
  page: number;
  pages: number;
  games: ListedGame[];
}

interface ReplayedMove {
  seat: number;
  name: string;
  notes: Notes | null;
  /** Whether the notes are best's, and not the player's own. */
  is_commentary?: boolean;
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
  line: Line | null;
  layout: unknown;
  frame: Frame;
  turns: T[];
}
