//! A score for every legal move, from any player.

use std::cmp::Reverse;
use std::time::Instant;

use tetrarch_core::{
    Choice, Game, Limit, Player, Request, StopSignal, symmetric_moves, with_mirror_images,
};

/// Scores each legal move by a search of the position after it, deeper and deeper. Moves that are
/// mirror images of one another are searched once, and make one group.
///
/// `on_round` hears the groups, best first, after each round. It ends at the depth, time or
/// nodes that `limit` gives, when every score is exact, or at `stop`. The first round is always finished.
pub fn rank_moves<G: Game>(
    player: &mut dyn Player<G>,
    position: &G::Position,
    limit: Limit,
    stop: &StopSignal,
    mut on_round: impl FnMut(&[Vec<Choice<G::Move>>]),
) {
    let started = Instant::now();
    let never = StopSignal::default();
    let deepest = if let Limit::Depth(depth) = limit { depth.max(2) } else { Limit::MAX_DEPTH };
    let mut nodes = 0;
    let mut groups = symmetric_moves::<G>(position);
    // Two plies at a time, ending on the deepest: neighbouring depths disagree about tempo.
    for (round, depth) in (2 + deepest % 2..=deepest).step_by(2).enumerate() {
        let mut ranking = Vec::new();
        for group in &groups {
            let request = match limit {
                _ if round == 0 => Request::new(Limit::None, &never),
                Limit::Time(time) => {
                    Request::new(Limit::Time(time.saturating_sub(started.elapsed())), stop)
                }
                Limit::Nodes(most) => Request::new(Limit::Nodes(most.saturating_sub(nodes)), stop),
                _ => Request::new(Limit::None, stop),
            };
            let request = request.within(depth - 1).seeking_proof();
            let reply = player.choose(&G::play(position, group[0]), &request);
            nodes += reply.nodes;
            let is_late = matches!(limit, Limit::Time(time) if started.elapsed() >= time)
                || matches!(limit, Limit::Nodes(most) if nodes >= most);
            if round > 0 && (is_late || stop.is_raised()) {
                return;
            }
            ranking.push(with_mirror_images::<G>(position, group, reply));
        }
        ranking.sort_by_key(|group| Reverse(group[0].score));
        on_round(&ranking);
        // A player that looks less far than it was asked to has no more to say.
        if ranking.iter().all(|group| group[0].certainty.is_exact() || group[0].depth < depth) {
            return;
        }
        groups = Vec::from_iter(
            ranking.iter().map(|group| group.iter().filter_map(Choice::best_move).collect()),
        );
    }
}
