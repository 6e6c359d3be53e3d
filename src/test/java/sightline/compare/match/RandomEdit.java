package sightline.compare.match;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import sightline.model.LaunchConfig;
import sightline.model.OpenAccSite;

/** A random edit of a recorded program that inserts and deletes lines and directives, with its line mapping. */
final class RandomEdit {
    final Map<OpenAccSite, SiteStats> sites = new LinkedHashMap<>();
    final Map<SourceLine, SourceLine> moves = new HashMap<>();
    /** Lines of directives that are indistinguishable from a deleted directive. */
    final Set<SourceLine> ambiguous = new HashSet<>();

    private final Map<OpenAccSite, SiteStats> original;
    private final Random random;

    RandomEdit(Map<OpenAccSite, SiteStats> original, long seed) {
        this.original = original;
        random = new Random(seed);
        Directive.groupByRoutine(original).values().forEach(this::editFunction);
    }

    private void editFunction(List<Directive> directives) {
        Directive deleted = random.nextBoolean() ? pickRandom(directives) : null;
        Directive displaced = random.nextBoolean() ? pickRandom(directives) : null;
        int insertedAt =
                displaced == null ? Integer.MAX_VALUE : displaced.getLine().number();
        int insertedLines = 1 + random.nextInt(12);
        int shift = random.nextInt(3) == 0 ? 0 : random.nextInt(30);
        int commentAt =
                random.nextInt(3) == 0 ? pickRandom(directives).getLine().number() : Integer.MAX_VALUE;
        int commentLines = 1 + random.nextInt(5);
        IntUnaryOperator move = line ->
                line + shift + (line >= insertedAt ? insertedLines : 0) + (line >= commentAt ? commentLines : 0);
        for (Directive directive : directives) {
            if (!directive.equals(deleted)) {
                boolean isAmbiguous = deleted != null
                        && deleted.computeFeatures()
                                .signature()
                                .equals(directive.computeFeatures().signature());
                getLines(directive).forEach(line -> {
                    moves.put(line, new SourceLine(line.routine(), move.applyAsInt(line.number())));
                    if (isAmbiguous) {
                        ambiguous.add(line);
                    }
                });
                copyTrace(getLines(directive), move, 1);
            }
        }
        // An insertion at the position of a deleted directive is indistinguishable from a rewrite, so skip it.
        if (displaced != null && !displaced.equals(deleted)) {
            // Insert a directive of an existing kind on the line that an existing directive would have moved to.
            int line = move.applyAsInt(insertedAt) - insertedLines;
            copyTrace(List.of(pickRandom(directives).getLine()), _ -> line, 3);
        }
    }

    private Directive pickRandom(List<Directive> directives) {
        return directives.get(random.nextInt(directives.size()));
    }

    private static List<SourceLine> getLines(Directive directive) {
        return Stream.concat(Stream.of(directive), directive.getInnerDirectives().stream())
                .map(Directive::getLine)
                .toList();
    }

    /**
     * A {@code scale} above 1 creates a distinct directive, with other counts, sizes, launch configurations and
     * variables.
     */
    private void copyTrace(List<SourceLine> lines, IntUnaryOperator move, int scale) {
        original.forEach((site, stats) -> {
            if (SourceLine.isInUserSource(site) && lines.contains(SourceLine.fromSite(site))) {
                SiteStats copy = new SiteStats();
                copy.callCount = stats.callCount * scale;
                copy.processCount = stats.processCount;
                copy.bytes = stats.bytes * scale * scale;
                copy.kernelTimeNs = stats.kernelTimeNs * scale * scale;
                copy.outermost = stats.outermost;
                copy.enclosingSite = stats.enclosingSite == null ? null : getNewLine(stats.enclosingSite, move, 1);
                stats.launchConfigs.forEach(launchConfig -> copy.launchConfigs.add(new LaunchConfig(
                        new LaunchConfig.Dim3(
                                launchConfig.grid().x() * scale,
                                launchConfig.grid().y(),
                                launchConfig.grid().z()),
                        launchConfig.block(),
                        launchConfig.registers(),
                        launchConfig.staticShared(),
                        launchConfig.dynamicShared(),
                        launchConfig.sharedCarveout(),
                        launchConfig.localTotal())));
                sites.put(getNewLine(site, move, scale), copy);
            }
        });
    }

    private static OpenAccSite getNewLine(OpenAccSite site, IntUnaryOperator move, int scale) {
        int line = move.applyAsInt(site.line());
        String detail = site.detail().replace("_" + site.line() + "_gpu", "_" + line + "_gpu");
        return new OpenAccSite(
                site.kind(),
                site.file(),
                line,
                site.function(),
                scale == 1 || detail.isEmpty() ? detail : "new_" + detail);
    }
}
