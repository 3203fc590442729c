package dev.sluice;

import org.jspecify.annotations.Nullable;

/**
 * A request that Sluice refused or could not carry out. Nothing has changed, unless the code is {@code UNAVAILABLE} or the
 * request concerns several flows, each of which commits by itself: an event that one flow refuses may have reached
 * others, and loading files may have published the earlier ones. Such a request is safe to repeat, an event under the
 * same id.
 */
public class SluiceException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why. Later releases may add codes. */
    public enum Code {
        BAD_REQUEST,
        NOT_FOUND,
        FLOW_STOPPED,
        DRAFT_CONFLICT,
        LEASE_LOST,
        ALREADY_CLAIMED,
        DUPLICATE_BUSINESS_KEY,
        ID_IN_USE,
        /** What the caller expected to find has changed since. */
        STALE,
        TOO_LARGE,
        INVALID_FLOW,
        /** The store is away or the node is full. The request may have taken effect: repeat it under the same id. */
        UNAVAILABLE,
        /** It would store something that a node of an earlier release, which may still be running, would misread. */
        UPGRADE_UNFINISHED,
        /** The caller may know of the thing, but not do this to it. */
        FORBIDDEN,
        INVALID_ANSWER
    }

    private final Code code;

    public SluiceException(Code code, String message) {
        this(code, message, null);
    }

    public SluiceException(Code code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    public Code code() {
        return code;
    }
}
