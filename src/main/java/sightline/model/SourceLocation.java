package sightline.model;

/** A line of a source file, which a trace identifies by its base name. */
public record SourceLocation(String file, int line) {
    public boolean isLocationOf(EventDescriptor descriptor) {
        return descriptor instanceof OpenAccSite site
                && site.line() == line
                && site.file().equals(file);
    }

    @Override
    public String toString() {
        return file + ":" + line;
    }
}
