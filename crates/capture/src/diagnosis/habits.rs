//! The kinds of mistake that findings are put down to.

use tetrarch_core::Habit;

pub(super) const HOARDING: Habit = Habit {
    name: "hoarding",
    title: "is caught with large loads",
    advice: "Dots score only once they are home, and a death drops them all. Go home when you \
        carry three to five, or sooner if a ghost is in sight.",
};

pub(super) const DEAD_ENDS: Habit = Habit {
    name: "dead_ends",
    title: "gets trapped in dead ends",
    advice: "Work out each dead end's depth at the start. Enter one only if you can be out again \
        before a ghost reaches its mouth.",
};

pub(super) const COLLISIONS: Habit = Habit {
    name: "collisions",
    title: "steps within reach of a ghost",
    advice: "Before anything else, rule out each action that ends on or next to a ghost that is \
        not scared. Stop is such an action too.",
};

pub(super) const CUT_OFF: Habit = Habit {
    name: "cut_off",
    title: "turns for home too late",
    advice: "Keep a way home whose last cell you reach before any ghost can, and take it when \
        that is about to change. The more you carry, the sooner you should go.",
};

pub(super) const EATEN_SCARED: Habit = Habit {
    name: "eaten_scared",
    title: "is eaten while it is scared",
    advice: "While your scaredTimer runs, stay two steps from an invader and out of dead ends, or \
        cross over and attack.",
};

pub(super) const MISSED_CATCHES: Habit = Habit {
    name: "missed_catches",
    title: "lets go of raiders that it could catch",
    advice: "Do not just follow a raider. Get between it and its nearest way home, and hold the \
        mouth of a dead end that it has entered.",
};

pub(super) const NOBODY_HOME: Habit = Habit {
    name: "nobody_home",
    title: "leaves its own half unguarded",
    advice: "Keep one agent at home, or send the nearer one back when your dots start to vanish.",
};

pub(super) const SCARED_DEFENCE: Habit = Habit {
    name: "scared_defence",
    title: "lets raiders reach its capsules",
    advice: "Stand between a raider and your capsule. Once it is eaten you cannot defend, so use \
        those moves to attack.",
};

pub(super) const UNSEEN_RAIDERS: Habit = Habit {
    name: "unseen_raiders",
    title: "does not find raiders",
    advice: "A dot that has just vanished shows you where an unseen raider is. Go to the crossing \
        that is nearest to it, and wait for it there.",
};

pub(super) const LATE_DEFENCE: Habit = Habit {
    name: "late_defence",
    title: "lets raiders slip past its defender",
    advice: "A ghost that follows a raider never catches up. Meet it at the border, on the crossing \
        that is nearest to it, and once it is in, stay between it and its home.",
};

pub(super) const STOPPING: Habit = Habit {
    name: "stopping",
    title: "stands still when it needs to score",
    advice: "Leave Stop out of the actions, or penalise it. If the way is blocked, take another \
        crossing.",
};

pub(super) const DITHERING: Habit = Habit {
    name: "dithering",
    title: "goes back and forth when it needs to score",
    advice: "Remember your last few cells. When they repeat, choose a distant target, such as \
        another crossing, and keep to it until you get there.",
};

pub(super) const WASTED_CAPSULES: Habit = Habit {
    name: "wasted_capsules",
    title: "wastes capsules",
    advice: "Save a capsule until a ghost is after you. Then ignore the scared ghosts, and eat the \
        dots that are hardest to reach.",
};

pub(super) const UNBANKED: Habit = Habit {
    name: "unbanked",
    title: "still carries dots when the game ends",
    advice: "Only dots that are brought home score. Go home after a few, and always when your \
        moves left are little more than your distance from home.",
};
