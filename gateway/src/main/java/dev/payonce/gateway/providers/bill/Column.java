package dev.payonce.gateway.providers.bill;

/** A column under the name that its file gives it. The index is -1 if the file has none. */
record Column(String name, int index) {
    boolean exists() {
        return index >= 0;
    }
}
