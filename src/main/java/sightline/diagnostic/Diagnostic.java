package sightline.diagnostic;

import java.text.MessageFormat;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import sightline.util.Units;

/**
 * A statement that qualifies a result: what it covers, why it is empty, or what was corrected.
 *
 * @param parameters the values of the placeholders in the code's template; a {@link Duration} is printed with a unit
 */
public record Diagnostic(DiagnosticCode code, List<Object> parameters) {
    public String formatMessage() {
        Object[] arguments = parameters.stream()
                .map(parameter -> switch (parameter) {
                    case Duration duration -> Units.formatDuration(duration.toNanos());
                    case Diagnostic nested -> nested.formatMessage();
                    default -> parameter;
                })
                .toArray();
        return new MessageFormat(code.getTemplate().replace("'", "''"), Locale.ROOT).format(arguments);
    }

    public static List<String> formatMessages(List<Diagnostic> diagnostics) {
        return diagnostics.stream().map(Diagnostic::formatMessage).toList();
    }
}
