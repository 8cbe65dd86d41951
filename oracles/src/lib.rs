//! The oracles that judge a lowering's artefacts.
