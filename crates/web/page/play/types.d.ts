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
  /** A study whose lines the opponent follows. */
  repertoire?: StudyRecord;
}

/** All times are in seconds. */
interface PlayClocks {
  left: Pair<number>;
  running: number | null;
  /** What was left as each turn began. */
  history: Pair<number>[];
}

/** All from which a server that has lost the game can take it up again. */
interface OpenGame {
  id: string;
  terms: GameSettings;
  moves: string[] | null;
  clocks?: PlayClocks | null;
  forfeit?: object | null;
}

interface PlayState {
  turn: number;
  layout: unknown;
  frame: Frame;
  legal: string[] | null;
  moves: string[] | null;
  line: Line | null;
  can_undo: boolean;
  clocks: PlayClocks | null;
  /** How the game ended, if its moves do not show that. Only the server reads it. */
  forfeit: object | null;
  winner: number | null;
  ending: string | null;
}
