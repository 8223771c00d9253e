package dev.payonce.gateway.app.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "completion", description = "Prints completion for bash and zsh: source <(payonce completion)")
final class CompletionCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Override
    public void run() {
        var whole = Main.commandLine();
        Menu.commands().forEach(whole::addSubcommand);
        Menu.LAUNCHED.forEach(entry -> whole.addSubcommand(entry.name(), CommandSpec.create()));
        command.commandLine().getOut().println(AutoComplete.bash("payonce", whole));
    }
}
