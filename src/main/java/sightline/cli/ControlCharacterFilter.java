package sightline.cli;

import java.io.IOException;
import java.io.Writer;
import sightline.export.TextEscaper;

/** Replaces control characters when the output is a terminal, since CSV does not escape them. */
final class ControlCharacterFilter extends Writer {
    private final Writer terminal;

    ControlCharacterFilter(Writer terminal) {
        this.terminal = terminal;
    }

    @Override
    public void write(char[] text, int offset, int length) throws IOException {
        for (int i = offset; i < offset + length; i++) {
            terminal.write(text[i] != '\n' && TextEscaper.isControl(text[i]) ? '?' : text[i]);
        }
    }

    @Override
    public void flush() throws IOException {
        terminal.flush();
    }

    @Override
    public void close() throws IOException {
        terminal.close();
    }
}
