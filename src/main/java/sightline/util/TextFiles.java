package sightline.util;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads text that users have saved. */
public final class TextFiles {
    private TextFiles() {}

    /** Decodes UTF-8, or the UTF-16 that a byte order mark announces. {@code source} names the input in errors. */
    public static String readText(InputStream in, String source, int maxBytes) throws IOException {
        byte[] bytes = in.readNBytes(maxBytes + 1);
        if (bytes.length > maxBytes) {
            throw new BadInputException(source + " is larger than the limit of " + Units.formatBytes(maxBytes) + ".");
        }
        try (BOMInputStream content = BOMInputStream.builder()
                .setByteArray(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            Charset charset = Charset.forName(content.hasBOM() ? content.getBOMCharsetName() : "UTF-8");
            return charset.newDecoder()
                    .decode(ByteBuffer.wrap(content.readAllBytes()))
                    .toString();
        } catch (CharacterCodingException failure) {
            throw new BadInputException(source + " is not valid UTF-8: save it in that encoding.", failure);
        }
    }
}
