import java.io.File;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.*;
import org.openapitools.client.api.GalleriesApi.*;
import org.openapitools.client.api.MatchingApi.*;
import org.openapitools.client.api.SessionsApi.*;
import org.openapitools.client.api.SubjectsApi.*;
import org.openapitools.client.model.*;

/** Arguments: the server, a key and three photos of one person. */
public class Backend {
  static final String GALLERY = "from java";

  static ApiClient client(String server, String bearer) {
    var client = new ApiClient();
    client.updateBaseUri(server);
    return client.setRequestInterceptor(call -> call.header("Authorization", "Bearer " + bearer));
  }

  static String image(String path) throws Exception {
    return Base64.getEncoder().encodeToString(Files.readAllBytes(Path.of(path)));
  }

  public static void main(String[] arguments) throws Exception {
    var client = client(arguments[0], arguments[1]);
    var photos = List.of(image(arguments[2]), image(arguments[3]));
    var galleries = new GalleriesApi(client);
    var subjects = new SubjectsApi(client);
    var matching = new MatchingApi(client);
    var sessions = new SessionsApi(client);

    var put = APIPutGalleryRequest.newBuilder().gallery(GALLERY);
    galleries.putGallery(
        put.gallerySettings(new GallerySettings().keepFaces(true).rank(new Rank(2))).build());
    var change = new GallerySettings().retentionDays(BigDecimal.TEN);
    var gallery = galleries.putGallery(put.gallerySettings(change).build());
    System.out.printf(
        "settings: keep_faces %s, rank %s%n",
        gallery.getKeepFaces(), gallery.getRank().getActualInstance());

    var enrollment = new JsonEnrollment().images(photos).metadata(Map.of("team", "analysis"));
    var enroll = APIEnrollSetRequest.newBuilder().gallery(GALLERY).subject("Ada");
    var enrolled = subjects.enrollSet(enroll.jsonEnrollment(enrollment).build());
    var read = APIReadSubjectRequest.newBuilder().gallery(GALLERY);
    var metadata = subjects.readSubject(read.subject("Ada").build()).getMetadata();
    System.out.printf("enrolled: %d samples, team %s%n", enrolled.getSamples(), metadata.get("team"));

    var probe = new JsonSet().addImagesItem(image(arguments[4]));
    var identify = APIIdentifySetRequest.newBuilder().gallery(GALLERY).jsonSet(probe);
    var found = matching.identifySet(identify.build());
    List<Integer> box = found.getInputs().get(0).getBox();
    System.out.printf(
        "identified: %s %s, a box of %d%n", found.getDecision(), found.getSubject(), box.size());

    var set = new JsonSet().images(photos);
    var compare = APICompareSetsRequest.newBuilder().jsonPair(new JsonPair().left(set).right(set));
    var angles = matching.compareSets(compare.rank(1).build()).getAngles();
    System.out.printf("compared: %d angle%n", angles.size());

    try {
      subjects.readSubject(read.subject("nobody").build());
    } catch (ApiException error) {
      var problem = client.getObjectMapper().readValue(error.getResponseBody(), Problem.class);
      System.out.printf("error: %d %s%n", error.getCode(), problem.getCode());
    }

    var login = new SessionRequest().subject("Ada").purpose(SessionRequest.PurposeEnum.VERIFY);
    var open = APIOpenSessionRequest.newBuilder().gallery(GALLERY).sessionRequest(login);
    var session = sessions.openSession(open.build());
    var frames = APISendFramesRequest.newBuilder().files(List.of(new File(arguments[4])));
    var prompt = new SessionsApi(client(arguments[0], session.getToken())).sendFrames(frames.build());
    var result = APIReadSessionRequest.newBuilder().gallery(GALLERY).id(session.getId());
    System.out.printf(
        "session: %s after one frame, %s%n",
        prompt.getStep() == null ? "over" : "a step",
        sessions.readSession(result.build()).getStatus());
  }
}
