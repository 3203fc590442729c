package dev.sluice.client;

import org.jspecify.annotations.Nullable;

/** A request that the server refused, or did not answer. */
public final class RequestException extends RuntimeException {
    static final String UNAVAILABLE = "unavailable";

    private static final long serialVersionUID = 1;

    private final int status;
    private final String code;

    RequestException(int status, String code, String detail, @Nullable Throwable cause) {
        super(detail + " (" + code + ")", cause);
        this.status = status;
        this.code = code;
    }

    /** The HTTP status, or 0 if no answer came. */
    public int status() {
        return status;
    }

    /** The HTTP API's code, such as {@code flow-stopped}. After {@code unavailable}, the request may have taken effect. */
    public String code() {
        return code;
    }

    boolean mayPass() {
        return code.equals(UNAVAILABLE);
    }
}
