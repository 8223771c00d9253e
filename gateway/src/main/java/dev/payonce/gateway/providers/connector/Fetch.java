package dev.payonce.gateway.providers.connector;

/** How a request for a bill ended. Any other failure is an {@code IOException}, and is worth another try. */
public enum Fetch {
    /** The file is whole, and passed every check that its provider offers. */
    FETCHED,
    /** The provider says that nothing happened that day. Believe it only if the books agree. */
    NONE,
    /** The provider says that it is still writing the bill. */
    NOT_READY,
    /** There is no file, and the provider does not say whether one is to come. */
    NONE_OR_NOT_READY,
    /** The provider never issues this kind of file. */
    NOT_OFFERED
}
