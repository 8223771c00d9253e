package dev.payonce.gateway.infra.file;

/** A column under the name that its file gives it. The index is -1 if the file has none. */
public record NamedColumn(String name, int index) {
    public boolean exists() {
        return index >= 0;
    }
}
