// What the server sends, and what the modules share. Pairs hold the first side, then the second.

type Pair<T> = [T, T];
type Point = [number, number];
type Child = Node | string | number | false | null | undefined;

interface Profile {
  name: string;
  title: string;
  sides: Pair<string>;
  guide: string[];
  players: string[];
  boards: string[];
  rules: string[];
  has_teams: boolean;
  pace: number;
  study: Scale | null;
}

interface Scale {
  unit: string;
  mistake: number;
  greatest: number;
  formats: Pair<string>[];
  textbook: string | null;
}

/** What a view is given. It stops all its work when `signal` is raised. */
interface Context {
  game: Profile & { bots: string[]; has_database: boolean };
  root: HTMLElement;
  params: URLSearchParams;
  signal: AbortSignal;
}

/** Only a game's own board knows the rest. */
interface Frame {
  counts?: Pair<number>;
}

interface GridFrame extends Frame {
  counts: Pair<number>;
  rows: string[];
  mover: number;
  legal: string[];
  last: string | null;
  position: string;
}

interface GridLayout {
  ranks: number[];
}

/** What a player said of its move. It may be anything. */
type Notes = Record<string, unknown>;

type Certainty = "exact" | "proved" | "selective" | "heuristic";

interface Ranked {
  score: number;
  certainty: Certainty;
  /** The confidence level of a selective score, in percent. */
  confidence?: number;
  depth: number;
  line: string[];
}

/** All that a board can be asked to show. */
interface Showing<S = any> {
  frame: S;
  /** The moves that the person may make. */
  legal?: string[];
  animate?: boolean;
  hint?: string;
  ranking?: Ranked[];
  /** Each seat's latest, and the seat that moved last. */
  notes?: (Notes | null | undefined)[];
  lastSeat?: number;
  /** The seat that the person steers. */
  ownSeat?: number;
  overlays?: Set<string>;
  sketch?: unknown;
  /** While this is set, a press on a square changes it. */
  onSquare?: (row: number, column: number) => void;
}

interface Board {
  element: HTMLElement;
  show(showing: Showing): void;
}

interface Steer {
  action: string;
  label: string;
  keys: string[];
  /** Its place on the pad. */
  place: "up" | "down" | "left" | "right" | "middle" | "corner";
}

interface Renderer {
  create(layout: any, profile: Profile, onMove: (name: string) => void): Board;
  /** Each as its key, its label, and whether it starts on. */
  overlays: [string, string, boolean][];
  /** What the two counts of a frame are. */
  counted: string;
  /** For games whose moves are keys, and not squares. */
  steering?: Steer[];
  /** Whether a replay shows the notes on the coming turn, and not on the last. */
  looksAhead?: boolean;
  /** Writes a position in the game's notation. */
  notate?(rows: string[], mover: number): string;
}

interface Line {
  rules: string | null;
  start: string | null;
  moves: string[];
}

interface GameSettings {
  game: string;
  rules: string | null;
  board: string | null;
  opening: boolean;
  is_second: boolean;
  opponent: string;
  clock: Pair<number> | null;
  seed: number;
}

interface OpenGame {
  id: string;
  terms: GameSettings;
  moves: string[] | null;
}

interface PlayState {
  turn: number;
  layout: unknown;
  frame: Frame;
  legal: string[] | null;
  moves: string[] | null;
  line: Line | null;
  can_undo: boolean;
  clocks: { left: Pair<number>; running: number | null } | null;
  winner: number | null;
  ending: string | null;
}

/** A stored review may lack the certainties, and its scores then count as heuristic. */
interface Reviewed {
  score: number;
  certainty?: Certainty;
  confidence?: number | null;
  best_score: number;
  best_certainty?: Certainty;
  best_confidence?: number | null;
  better: string[];
  loss: number;
  mark: string;
  is_turning_point: boolean;
}

interface Place {
  move: string | null;
  frame: GridFrame;
  ending: string | null;
}

/** A place in a study, which refers to others by their indices. The first child is the main line. */
interface StudyNode extends Place {
  parent: number;
  ply: number;
  children: number[];
  comment?: string;
  review?: Reviewed;
}

interface StudyData {
  rules: string | null;
  layout: GridLayout;
  nodes: StudyNode[];
  current: number;
  about: { players?: Pair<string>; result?: unknown };
}

interface Feature {
  name: string;
  meaning: string;
  usual: number;
  step: number;
  values: Pair<number>;
  share: number;
}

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
