package dev.payonce.gateway.infra.value;

/** A field that is declared apart from the record that shows it. Its type is the constant's one type argument. */
public interface NamedField {
    String name();
}
