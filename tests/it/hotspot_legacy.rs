//! hotspot legacy
