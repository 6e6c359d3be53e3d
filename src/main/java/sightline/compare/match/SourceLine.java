package sightline.compare.match;

import sightline.model.OpenAccSite;

/** A line of a function. The file is empty if the line was inferred from a kernel name. */
record SourceLine(Routine routine, int number) {

    record Routine(String file, String function) {}

    static SourceLine fromSite(OpenAccSite site) {
        return new SourceLine(new Routine(site.file(), site.function()), site.line());
    }

    /** Returns true if the site is in the user's source, where edits can move it. */
    static boolean isInUserSource(OpenAccSite site) {
        return site.line() > 0 && !site.file().equals("(runtime)");
    }

    /** Returns {@code site} with this file, function and line. */
    OpenAccSite relocateSite(OpenAccSite site) {
        return new OpenAccSite(site.kind(), routine.file(), number, routine.function(), site.detail());
    }
}
