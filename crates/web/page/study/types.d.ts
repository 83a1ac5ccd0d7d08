// What a study holds.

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

/** What a record says of a move. */
interface Remarks {
  comment?: string;
  /** PGN's numeric annotation glyphs. */
  marks?: number[];
  score?: number;
  seconds?: number;
  /** SGF's other properties. */
  properties?: Pair<string>[];
}

interface Annotated extends Remarks {
  /** What is said before the variation that the move begins. */
  preamble?: Remarks;
  review?: Reviewed;
}

/** A place in a study, which refers to others by their indices. The first child goes on with its line. */
interface StudyNode extends Place, Annotated {
  parent: number;
  ply: number;
  children: number[];
}

/** What a record says besides its moves. */
interface About {
  players?: Pair<string>;
  ratings?: Pair<string>;
  date?: string;
  event?: string;
  site?: string;
  round?: string;
  title?: string;
  /** The format that the tags belong to. */
  format?: string | null;
  tags?: Pair<string>[];
  /** One that the board does not show. */
  result?: { winner: number | null; margin: number | null; reason: string; text?: string | null } | null;
}

interface StudyData {
  rules: string | null;
  layout: GridLayout;
  /** Those that have been deleted stay, and are nobody's children. */
  nodes: StudyNode[];
  current: number;
  /** The node at which a real game ended. All its children are variations. */
  end?: number;
  about: About;
}

/** A study without its frames, as it is stored and as calls take it. A node comes after its parent. */
interface StudyRecord {
  rules: string | null;
  start: string | null;
  nodes: (Annotated & { parent: number; move: string })[];
  end?: number | null;
  about: About;
}

interface StoredStudy {
  id: string;
  /** It is new at each change, so that a tab can tell whether another has made one. */
  revision: string;
  /** When, in milliseconds since 1970. */
  changed: number;
  record: StudyRecord;
  /** The moves to the position on show. */
  current: string[];
}

interface Feature {
  name: string;
  meaning: string;
  usual: number;
  step: number;
  values: Pair<number>;
  share: number;
  is_users: boolean;
}
