package tashih.server;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Locale;
import tashih.data.Json;
import tashih.data.PrivateFiles;

/** Which server to use. */
public final class Settings {
    /** Empty for the server on this computer. */
    public final String address;
    /** Belongs to `address`, and goes nowhere else. */
    public final String token;
    public final boolean start;

    private Settings(String address, String token, boolean start) {
        this.address = address;
        this.token = token;
        this.start = start;
    }

    public static Settings local(boolean start) {
        return new Settings("", "", start);
    }

    /** As typed: perhaps without `http://`, or with the path of the API or of its page. */
    public static Settings remote(String typedAddress, String typedToken) throws Trouble {
        String address = typedAddress.trim().replaceFirst("(/api/v1|/docs)?/*$", "");
        String token = typedToken.trim();
        URI uri;
        try {
            uri = new URI(address.contains("://") ? address : "http://" + address);
        } catch (URISyntaxException malformed) {
            uri = URI.create("");
        }
        String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
        if (!scheme.matches("https?") || uri.getHost() == null || uri.getPort() > 65535) {
            throw new Trouble("An address looks like http://192.168.1.20:8642");
        } else if (!token.matches("[!-~]+")) {
            throw new Trouble("Paste a token from your account page, or what \"tashih token\" prints");
        }
        String place =
                uri.getHost().toLowerCase(Locale.ROOT) + (uri.getPort() < 0 ? "" : ":" + uri.getPort());
        return new Settings(scheme + "://" + place + uri.getRawPath(), token, true);
    }

    public static Settings read(Path file) {
        Json saved = PrivateFiles.readJson(file);
        if (saved == null) {
            return local(true);
        }
        String address = saved.text("address");
        String token = saved.text("token");
        return new Settings(address == null ? "" : address, token == null ? "" : token, saved.flag("start"));
    }

    public void write(Path file) throws IOException {
        PrivateFiles.write(
                file, new Json().with("address", address).with("token", token).with("start", start));
    }

    public boolean isSameAs(Settings other) {
        return address.equals(other.address) && token.equals(other.token) && start == other.start;
    }

    public boolean isLocal() {
        return address.isEmpty();
    }
}
