package dev.payonce.gateway.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.zxing.BinaryBitmap;
import com.google.zxing.DecodeHintType;
import com.google.zxing.RGBLuminanceSource;
import com.google.zxing.ReaderException;
import com.google.zxing.Result;
import com.google.zxing.common.HybridBinarizer;
import com.google.zxing.multi.qrcode.QRCodeMultiReader;
import com.microsoft.playwright.Browser.NewContextOptions;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.ReducedMotion;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The machine's Chromium, for one test class whose cases run one at a time: {@code @RegisterExtension static final
 * Browser BROWSER = new Browser()}. It reaches only loopback. A case fails on a console error, an uncaught exception, a
 * breach of the content security policy, or a request to anywhere else.
 */
public final class Browser implements BeforeAllCallback, AfterEachCallback {
    private static final double PATIENCE_MS = 30_000;
    private static final Pattern ELSEWHERE = Pattern.compile("^(?!blob:|http://(127\\.0\\.0\\.1|localhost)[:/])");
    private static final List<String> FLAGS = List.of(
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-quic",
            "--no-proxy-server",
            // Fewer processes take less CPU.
            "--in-process-gpu",
            "--enable-features=NetworkServiceInProcess2",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost");

    /** One process serves all of a JVM's classes in turn. Each case has contexts of its own. */
    private static com.microsoft.playwright.Browser chromium;

    private final List<String> errors = new ArrayList<>();
    private final List<String> tolerated = new ArrayList<>();

    @Override
    public void beforeAll(ExtensionContext context) {
        launchOnce();
    }

    private static synchronized void launchOnce() {
        if (chromium != null) {
            return;
        }
        var launch =
                new BrowserType.LaunchOptions().setExecutablePath(program()).setArgs(FLAGS);
        var playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        Runtime.getRuntime().addShutdownHook(new Thread(playwright::close));
        chromium = playwright.chromium().launch(launch);
        PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MS);
    }

    private static Path program() {
        String chosen = System.getenv("PAYONCE_CHROMIUM");
        if (chosen != null) {
            return Path.of(chosen);
        }
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(folder -> Stream.of("chromium", "chromium-browser", "google-chrome")
                        .map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("Install Chromium, or name it in PAYONCE_CHROMIUM."));
    }

    /** A blank tab of a new visitor. {@code page.context().newPage()} is a second tab of the same one. */
    public Page open(String locale, int width, int height) {
        return open(new NewContextOptions().setLocale(locale).setViewportSize(width, height));
    }

    public Page open(NewContextOptions options) {
        // Without a GPU, a spinner takes a core to draw.
        BrowserContext visitor = chromium.newContext(options.setReducedMotion(ReducedMotion.REDUCE));
        visitor.setDefaultTimeout(PATIENCE_MS);
        // No other host resolves, so such a request fails. Intercepting requests would turn off the browser's cache.
        visitor.onRequestFailed(request -> {
            if (ELSEWHERE.matcher(request.url()).find()) {
                errors.add("A request was meant to leave loopback: " + request.url());
            }
        });
        visitor.onWebError(error -> errors.add(error.error()));
        visitor.onConsoleMessage(message -> {
            if (message.type().equals("error")) {
                errors.add(message.text() + " at " + message.location());
            }
        });
        return visitor.newPage();
    }

    /** Chromium logs each 4xx, 5xx and broken connection as an error. This case may log those that hold these texts. */
    public void tolerate(String... texts) {
        tolerated.addAll(List.of(texts));
    }

    /** What a phone's camera would read in a picture or a screenshot. */
    public static String readQrCode(byte[] png) throws IOException, ReaderException {
        BufferedImage image = ImageIO.read(new ByteArrayInputStream(png));
        int width = image.getWidth();
        int height = image.getHeight();
        var light = new RGBLuminanceSource(width, height, image.getRGB(0, 0, width, height, null, 0, width));
        // The plain reader tries only one choice of corners, and misreads up to one perfect code in a hundred.
        Result[] found = new QRCodeMultiReader()
                .decodeMultiple(new BinaryBitmap(new HybridBinarizer(light)), Map.of(DecodeHintType.TRY_HARDER, true));
        List<String> texts = Stream.of(found).map(Result::getText).distinct().toList();
        assertThat(texts).as("the QR codes in the picture").hasSize(1);
        return texts.getFirst();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        List.copyOf(chromium.contexts()).forEach(BrowserContext::close);
        List<String> unexpected = errors.stream()
                .filter(error -> tolerated.stream().noneMatch(error::contains))
                .toList();
        errors.clear();
        tolerated.clear();
        assertThat(unexpected).as("the browser's errors").isEmpty();
    }
}
