package sightline.ui.timeline;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import javafx.scene.SnapshotParameters;
import javafx.scene.image.Image;
import javafx.scene.image.PixelFormat;
import javafx.scene.transform.Scale;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import sightline.export.AtomicFileWriter;
import sightline.timeline.color.Palette;
import sightline.timeline.color.ShadeCache;
import sightline.timeline.draw.FrameLayout;
import sightline.timeline.draw.Overlays;
import sightline.timeline.draw.SvgExporter;
import sightline.ui.model.Action;
import sightline.ui.widget.PixelView;
import sightline.util.BadInputException;

/** Saves the current frame as PNG or SVG. Files are written in the background. */
record ImageExporter(
        TimelineState state,
        PixelView pixels,
        List<Path> inputs,
        BiFunction<String, String, Optional<Path>> filePrompt,
        Consumer<String> messageSink) {
    private interface ImageWriter {
        void writeImage() throws IOException;
    }

    Action.Group createActions() {
        return new Action.Group(
                "File",
                "Pictures",
                List.of(
                        Action.createAction(
                                "Save view as PNG…",
                                "Shortcut+S",
                                () -> promptForFile("png").ifPresent(this::savePng)),
                        Action.createAction(
                                "Save view as SVG…",
                                "Shortcut+Shift+S",
                                () -> promptForFile("svg").ifPresent(this::saveSvg))));
    }

    private Optional<Path> promptForFile(String extension) {
        return state.getTimeline().isEmpty()
                ? Optional.empty()
                : filePrompt.apply("Save the view", state.getModel().getRun().getName() + "." + extension);
    }

    private void savePng(Path file) {
        SnapshotParameters snapshotParameters = new SnapshotParameters();
        snapshotParameters.setTransform(new Scale(pixels.getRenderScale(), pixels.getRenderScale()));
        Image snapshot = pixels.snapshot(snapshotParameters, null);
        int width = (int) snapshot.getWidth();
        int height = (int) snapshot.getHeight();
        int[] argb = new int[width * height];
        snapshot.getPixelReader().getPixels(0, 0, width, height, PixelFormat.getIntArgbInstance(), argb, 0, width);
        saveInBackground(
                file,
                () -> AtomicFileWriter.writeBytes(file, inputs, out -> {
                    BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
                    image.setRGB(0, 0, width, height, argb, 0, width);
                    try (ImageOutputStream stream = new MemoryCacheImageOutputStream(out)) {
                        ImageIO.write(image, "png", stream);
                    }
                }));
    }

    private void saveSvg(Path file) {
        FrameLayout frame = state.computeFrame();
        Palette palette = state.getPalette();
        Overlays overlays = state.getOverlays();
        ShadeCache shades = state.getShades();
        saveInBackground(
                file,
                () -> AtomicFileWriter.writeText(
                        file, inputs, out -> SvgExporter.writeSvg(frame, palette, overlays, shades, out)));
    }

    private void saveInBackground(Path file, ImageWriter writer) {
        state.getModel()
                .getTaskRunner()
                .startTask(
                        new Object(),
                        _ -> {
                            try {
                                writer.writeImage();
                                return "Saved the view to " + file;
                            } catch (IOException failure) {
                                throw BadInputException.createWriteError(file, failure);
                            }
                        },
                        messageSink);
    }
}
