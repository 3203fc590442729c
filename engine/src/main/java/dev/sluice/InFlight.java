package dev.sluice;

/** What a publish does to the instances of earlier versions. */
public enum InFlight {
    /** Nothing. */
    KEEP,
    /** They keep their steps and take the new version's times. Time already waited counts. */
    RETIME,
    /** They move to the new version where they stand. One that cannot is re-timed and listed. */
    MIGRATE
}
