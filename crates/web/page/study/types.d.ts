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
