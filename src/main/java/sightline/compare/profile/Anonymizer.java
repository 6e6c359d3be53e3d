package sightline.compare.profile;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Recording;
import sightline.model.Run;

/** Removes what ties a run to its machine: host names, directories, and the profiler's messages, which can quote anything. */
public final class Anonymizer {
    private static final Pattern GPU_TITLE = Pattern.compile("(\\S+)( GPU \\d.*)");
    private static final Pattern WORD = Pattern.compile("[\\w-]+(\\.[\\w-]+)*");
    private static final Pattern ABSOLUTE_DIRECTORY = Pattern.compile("(?s)^(/|[A-Za-z]:\\\\)(.*[/\\\\])?");

    private final Map<String, String> aliasesByHost = new HashMap<>();
    private final Set<String> privateTexts = new HashSet<>();

    public Anonymizer(List<Run> runs) {
        runs.stream()
                .flatMap(run -> run.recordings().stream())
                .map(Recording::info)
                .forEach(info -> {
                    aliasesByHost.putIfAbsent(info.machine().host(), "host" + (aliasesByHost.size() + 1));
                    info.session().messages().forEach(message -> privateTexts.add(message.text()));
                });
    }

    /** Numbered hosts also make the rows of two jobs match. */
    List<String> anonymizeQualifiers(List<String> qualifiers) {
        return qualifiers.stream()
                .map(text -> GPU_TITLE
                        .matcher(text)
                        .replaceFirst(title -> Matcher.quoteReplacement(
                                aliasesByHost.getOrDefault(title.group(1), title.group(1)) + title.group(2))))
                .map(text -> ABSOLUTE_DIRECTORY.matcher(text).replaceFirst(""))
                .toList();
    }

    /** Returns plain texts, which stay valid when the codes and their parameters change. */
    List<Diagnostic> anonymizeDiagnostics(List<Diagnostic> diagnostics) {
        return diagnostics.stream()
                .map(diagnostic -> new Diagnostic(
                        diagnostic.code(),
                        diagnostic.parameters().stream()
                                .map(this::anonymizeParameter)
                                .toList()))
                .map(diagnostic -> DiagnosticCode.TEXT.create(diagnostic.formatMessage()))
                .toList();
    }

    private Object anonymizeParameter(Object parameter) {
        if (!(parameter instanceof String text)) {
            return parameter;
        }
        if (privateTexts.stream().anyMatch(message -> !message.isEmpty() && text.contains(message.strip()))) {
            return "…";
        }
        return WORD.matcher(text.replaceAll("\\S*[/\\\\]", ""))
                .replaceAll(word -> aliasesByHost.getOrDefault(word.group(), word.group()));
    }
}
