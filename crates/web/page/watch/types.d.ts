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

interface Listing {
  meetings: MeetingResult[];
}
