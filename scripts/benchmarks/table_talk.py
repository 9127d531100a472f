"""What the hearing benchmark's synthetic players say. A model wrote all of it."""

ROSTER = (
    *("Priya", "Siobhan", "Niamh", "Joaquin", "Oluwaseun", "Wei", "Bob", "Rob", "Anna", "Hannah"),
    *("Marcus", "Elena", "Tom", "Fatima", "George", "Yuki", "Diego", "Grace", "Ivan", "Lucy"),
)
# Spelt so that a synthetic voice says them as their owners do.
SAID_AS = {
    "Siobhan": "Shivawn",
    "Niamh": "Neeve",
    "Joaquin": "Wahkeen",
    "Oluwaseun": "Oloowashayoon",
    "Wei": "Way",
}

# "{}" stands for a player. None of these may do anything.
NEAR_BALLOTS = (
    "I don't vote for {}",
    "Why would you vote for {}?",
    "I won't vote for {}",
    "Don't vote for {}",
    "Not {}",
    "{} is lying",
    "I voted for {} last time",
    "Did you vote for {}?",
    "I vote for {} if he does",
    "{}, what do you think?",
    "You vote for {}",
    "Nobody believes you",
)
NEAR_CONFIRMS = (
    "No idea",
    "Yes, but wait a moment",
    "I don't know",
    "Not yet",
    "Yesterday",
    "Nobody",
    "No, I mean yes",
    "Did he say yes?",
    "I guess",
    "Oh",
)
NEAR_COMMANDS = (
    "Don't start the vote",
    "Start the vote",
    "Narrator, don't start the vote",
    "Shall we start the vote?",
    "Later, start the vote",
    "The narrator starts the vote",
    "Narrator, start the vote when I say so",
    "We need more time",
    "Narrator, no more time",
    "Who is alive?",
    "Narrator, who is lying?",
    "The narrator paused",
    "Narrators repeat themselves",
    "Narrator",
    "I don't nominate {}",
    "Why did you nominate {}?",
    "I nominated {} yesterday",
    "I might nominate {}",
)
GAME_TALK = (
    # "Narrator" and then "Start the vote" would be the command itself.
    *(line for line in NEAR_COMMANDS if line != "Narrator"),
    "I think {} has been far too quiet today.",
    "{} moved during the night, I heard the chair.",
    "If I were the medic I would have saved {}.",
    "The narrator said that somebody died, so the medic guessed wrong.",
    "Can the narrator hear us when we talk like this?",
    "Ask the narrator for more time if you want it.",
    "Somebody tell the narrator to pause, I need a drink.",
    "I vote for {}, and you all should too.",
    "Before we start the vote, let {} speak.",
    "Wait, who is alive, apart from {} and me?",
    "Could you repeat that?",
    "You can't undo a vote once it is confirmed.",
    "That narrator has a creepy voice.",
    "Yes.",
    "No!",
    "{}!",
    "Come on, {}, that is exactly what an assassin would say.",
    "I am the policeman, and I checked {} last night.",
    "One more time, why would I kill my own neighbour?",
    "Pause for a second and think about who gains from this.",
    "Never mind the narrator, look at {}'s face.",
    "Is there a moderator, or is it just the narrator?",
)
