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
  has_diagnosis: boolean;
  has_puzzles: boolean;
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
  game: Profile & { bots: string[]; has_database: boolean; has_library: boolean };
  root: HTMLElement;
  params: URLSearchParams;
  signal: AbortSignal;
}

/** Only a game's own board knows the rest. */
interface Frame {
  counts?: Pair<number>;
  /** The side to move, in a game on lettered squares. */
  mover?: number;
  /** The name of the opening. */
  opening?: string | null;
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
  /** Whether it is symmetric to the move before it, and so has that one's score. */
  is_mirror_image?: boolean;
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
