// Puzzles. The page shows a few of their fields, and sends them back whole.

type PuzzleKind = "fresh" | "mistake" | "problem" | "repertoire";

interface Candidate extends Line {
  kind: PuzzleKind;
  origin: string;
  played?: string | null;
}

interface Puzzle extends Candidate {
  position: string;
  task: string;
  certainty: Certainty | null;
  difficulty: number | null;
}

interface Verdict {
  is_right: boolean;
  text: string;
  moves: string[];
  is_solved: boolean;
}

interface ProgressCounts {
  tried: number;
  solved: number;
  due: number;
}

/** What another view, or a file, has given to practise. */
interface PracticeSet {
  kind: PuzzleKind;
  label: string;
  candidates?: Candidate[];
  record?: StudyRecord;
  is_second?: boolean;
}
