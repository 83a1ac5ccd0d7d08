// What the contest gives a bot, for the type checker.

declare const WIDTH: number, HEIGHT: number;
declare const EAST: 1, NORTH: 2, WEST: 3, SOUTH: 4, TAKE: 5, PASS: 6;
declare function get_board(): number[][];
declare function get_my_x(): number;
declare function get_my_y(): number;
declare function get_my_item_count(type: number): number;
declare function get_opponent_item_count(type: number): number;
declare function get_total_item_count(type: number): number;
