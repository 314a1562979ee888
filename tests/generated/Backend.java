import java.io.File;
import java.math.BigDecimal;
import java.util.List;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.*;
import org.openapitools.client.model.*;

/** Arguments: the server, a key and three photos of one person. */
public class Backend {
  static final String GALLERY = "from java";

  static ApiClient client(String server, String bearer) {
    var client = new ApiClient();
    client.updateBaseUri(server);
    return client.setRequestInterceptor(call -> call.header("Authorization", "Bearer " + bearer));
  }

  public static void main(String[] arguments) throws Exception {
    var client = client(arguments[0], arguments[1]);
    var photos = List.of(new File(arguments[2]), new File(arguments[3]));
    var probe = List.of(new File(arguments[4]));

    var galleries = new GalleriesApi(client);
    galleries.putGallery(GALLERY, null, new GallerySettings().keepFaces(true).rank(new Rank(2)));
    var change = new GallerySettings().retentionDays(BigDecimal.TEN);
    var gallery = galleries.putGallery(GALLERY, null, change);
    System.out.printf(
        "settings: keep_faces %s, rank %s%n",
        gallery.getKeepFaces(), gallery.getRank().getActualInstance());

    var subjects = new SubjectsApi(client);
    var metadata = "{\"team\": \"analysis\"}";
    var enrolled = subjects.enrollSet(GALLERY, "Ada", photos, null, null, null, null, metadata);
    System.out.printf(
        "enrolled: %d samples, team %s%n",
        enrolled.getSamples(), subjects.readSubject(GALLERY, "Ada").getMetadata().get("team"));

    var matching = new MatchingApi(client);
    var found = matching.identifySet(GALLERY, probe, null, null, null, null, null);
    List<Integer> box = found.getInputs().get(0).getBox();
    System.out.printf(
        "identified: %s %s, a box of %d%n", found.getDecision(), found.getSubject(), box.size());

    var compared =
        matching.compareSets(
            photos, photos, null, null, null, 1, null, null, null, null, null, null, null, null);
    System.out.printf("compared: %d angle%n", compared.getAngles().size());

    try {
      subjects.readSubject(GALLERY, "nobody");
    } catch (ApiException error) {
      var problem = client.getObjectMapper().readValue(error.getResponseBody(), Problem.class);
      System.out.printf("error: %d %s%n", error.getCode(), problem.getCode());
    }
  }
}
