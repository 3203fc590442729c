package dev.sluice;

import org.jspecify.annotations.Nullable;

/** A request that Sluice refused or could not carry out. Unless the code is {@code UNAVAILABLE}, nothing has changed. */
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
        UNAVAILABLE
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
