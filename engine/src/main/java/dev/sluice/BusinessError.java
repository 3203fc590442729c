package dev.sluice;

/** Thrown by a handler for an outcome that retrying will not change. Variables that it has set are kept if it is caught. */
public class BusinessError extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String code;

    public BusinessError(String code) {
        this(code, code);
    }

    public BusinessError(String code, String message) {
        super(message);
        this.code = code;
    }

    public String code() {
        return code;
    }
}
