package dev.sluice;

/** Conditions on kept events, all of which must hold. Those of one type and key come together, oldest first. */
public interface KeptEventQuery extends Query<Events.Kept> {
    KeptEventQuery flow(String key);

    /** Those that were sent to this instance, in place of those that flows keep. */
    KeptEventQuery instance(String id);

    KeptEventQuery type(String type);

    KeptEventQuery key(String key);
}
