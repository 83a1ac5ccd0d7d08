// What the server says of a library.

interface LibraryFilter {
  player: string;
  side: number | null;
  event: string;
  years: string;
}

interface ResultCounts {
  games: number;
  wins: number;
  draws: number;
  losses: number;
}

interface ExploredMove extends ResultCounts {
  move: string;
  same_as: string[];
  opening: string | null;
}

interface LibraryGame {
  file: string;
  id: number;
  players: Pair<string>;
  event: string;
  date: string;
  result: string;
  opening: string;
  ply: number;
  move: string | null;
}

interface Exploration extends ResultCounts {
  opening: string | null;
  player: string | null;
  moves: ExploredMove[];
  latest: LibraryGame[];
  library_games: number;
  error_count: number;
  errors: string[];
  notes: string[];
}

interface RepeatedMistake extends Line {
  opening: string | null;
  side: string;
  reached: number;
  wrong: number;
  played: { move: string; games: number }[];
  better: string;
  loss: number;
  certainty: Certainty;
}

interface ReviewSummary extends ResultCounts {
  player: string | null;
  unit: string;
  phases: { phase: string; from_ply: number; moves: number; loss: number; mistakes: number }[];
  openings: (ResultCounts & { opening: string; side: string; loss: number })[];
  repeated_mistakes: RepeatedMistake[];
  candidates: Candidate[];
}
