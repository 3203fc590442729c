package dev.sluice;

/** Failures that wait for an operator. */
public interface Incidents {
    Incident get(String id);

    /** Resolves the incident and tries its step again, with fresh attempts. One already resolved is left as it is. */
    Incident retry(String id);

    /** Newest first. */
    IncidentQuery query();
}
