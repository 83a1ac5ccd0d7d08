// What a review found in the main line.

/** @typedef {Reviewed & {index: number, ply: number, move: string | null, side: number}} Finding */

/**
 * The moves of the main line that have been reviewed, in order.
 * @param {import("./tree.js").Tree} tree
 * @returns {Finding[]}
 */
export function reviewedMoves(tree) {
  return tree.mainLine().flatMap((index) => {
    const { review, parent, ply, move } = tree.nodes[index];
    return review ? [{ ...review, index, ply, move, side: tree.nodes[parent].frame.mover }] : [];
  });
}

/**
 * The mistakes among them, the worst first.
 * @param {Finding[]} steps
 */
export function mistakesAmong(steps) {
  const mistakes = steps.filter((step) => step.mark || step.is_turning_point);
  return mistakes.sort((left, right) => right.loss - left.loss);
}
