// What a game against a person holds.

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
