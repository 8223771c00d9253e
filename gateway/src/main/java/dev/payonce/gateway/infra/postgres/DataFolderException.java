package dev.payonce.gateway.infra.postgres;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** The data folder or its database cannot be used. The message is one line, fit to show a user. */
public final class DataFolderException extends RuntimeException {
    private static final long serialVersionUID = 1;

    DataFolderException(String message) {
        super(message);
    }

    DataFolderException(String message, IOException cause) {
        super(message + ": " + reason(cause), cause);
    }

    private static String reason(IOException cause) {
        return switch (cause) {
            case AccessDeniedException denied -> "permission denied on " + denied.getFile();
            case FileAlreadyExistsException exists -> exists.getFile() + " is not a folder";
            case NoSuchFileException missing -> missing.getFile() + " is missing";
            default -> String.valueOf(cause.getMessage());
        };
    }
}
