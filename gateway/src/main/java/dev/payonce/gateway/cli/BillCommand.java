package dev.payonce.gateway.cli;

import picocli.CommandLine.Command;

@Command(name = "bill", description = "Works with the providers' daily bills.", subcommands = InspectCommand.class)
final class BillCommand {}
