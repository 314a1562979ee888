openapi: 3.1.0
info:
  title: Facespan
  summary: Recognise a person from a set of images. Angles are in radians.
  description: To try a call, press **Authorize** and enter a key. Start with `PUT /v1/galleries/{gallery}`,
    which creates the gallery `example` that the other examples use. Then enroll a few photos.
  version: 0.3.0
paths:
  /v1/galleries:
    get:
      tags:
      - galleries
      summary: List Galleries
      description: The galleries that the key can reach.
      operationId: list_galleries
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GalleryList'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - match
      - add
      - enroll
      - visits
      - export
      - admin
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}:
    put:
      tags:
      - galleries
      summary: Put Gallery
      description: 'Create a gallery. For one that exists, settings that are left out stay as they are.


        A dry run needs a gallery that exists, and counts what its retention periods would erase now.'
      operationId: put_gallery
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: if-none-match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: With `*`, a gallery that exists is refused, not changed.
          title: If-None-Match
        description: With `*`, a gallery that exists is refused, not changed.
      - name: if-match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: With `*`, a gallery that is missing is not created.
          title: If-Match
        description: With `*`, a gallery that is missing is not created.
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
        description: 'Run the call and undo it. It fails as it would, or gives 202 with its `answer` and
          with `changes`: how many more or fewer `subjects`, `samples`, `faces`, `visits` and `visit_faces`
          the gallery would hold.'
      requestBody:
        content:
          application/json:
            schema:
              anyOf:
              - $ref: '#/components/schemas/GallerySettings'
              - type: 'null'
              title: Settings
            example:
              keep_faces: true
      responses:
        '200':
          description: The gallery existed.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GalleryInfo'
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GalleryInfo'
        '202':
          description: With `dry_run`, a JSON object of `answer` and `changes`.
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
        '412':
          description: precondition_failed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                precondition_failed:
                  $ref: '#/components/examples/precondition_failed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, rank_too_high
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                rank_too_high:
                  $ref: '#/components/examples/rank_too_high'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - admin
      x-whole-server: false
      security:
      - key: []
    get:
      tags:
      - galleries
      summary: Read Gallery
      description: A gallery's settings, and how many subjects it has.
      operationId: read_gallery
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GalleryInfo'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - match
      - add
      - enroll
      - visits
      - export
      - admin
      x-whole-server: false
      security:
      - key: []
    delete:
      tags:
      - galleries
      summary: Erase Gallery
      description: Erase a gallery with all its subjects.
      operationId: erase_gallery
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      responses:
        '204':
          description: Successful Response
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - admin
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/export:
    get:
      tags:
      - galleries
      summary: Export Gallery
      description: 'A backup: a header, a line for each subject and each kept face, and a trailer.'
      operationId: export_gallery
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      responses:
        '200':
          description: Successful Response
          content:
            application/x-ndjson:
              schema:
                type: string
              example: '{"subject": "Ada", "vectors": [[0.5, -0.1, 0.8, 0.3]]}

                '
            application/octet-stream:
              schema:
                type: string
                format: binary
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - export
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/import:
    post:
      tags:
      - galleries
      summary: Import Gallery
      description: 'Restore an export, creating the gallery if need be, or load lines of subject and vectors.


        Subjects and samples that were erased after the export are left out.'
      operationId: import_gallery
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: on_conflict
        in: query
        required: false
        schema:
          enum:
          - fail
          - skip
          - replace
          type: string
          description: What to do with a subject that the gallery has already.
          default: fail
          title: On Conflict
        description: What to do with a subject that the gallery has already.
      - name: bring_back
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          description: 'Subjects of the file to import although they were erased or have expired. It needs
            the scope

            `admin`, and ends their erasure.'
          title: Bring Back
        description: 'Subjects of the file to import although they were erased or have expired. It needs
          the scope

          `admin`, and ends their erasure.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ImportSummary'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict, space_changed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
                space_changed:
                  $ref: '#/components/examples/space_changed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, rank_too_high
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                rank_too_high:
                  $ref: '#/components/examples/rank_too_high'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - add
      x-whole-server: false
      requestBody:
        required: true
        content:
          application/x-ndjson:
            schema:
              type: string
          text/plain:
            schema:
              type: string
            example: '{"subject":"Edsger","vectors":[[0.0,0.8,0.9,0.1,-0.8,-1.0,-0.3,0.7,1.0,0.4,-0.5,-1.0,-0.5,0.4,1.0,0.7,-0.3,-1.0,-0.8,0.1,0.9,0.8,-0.0,-0.8,-0.9,-0.1,0.8,1.0,0.3,-0.7,-1.0,-0.4,0.6,1.0,0.5,-0.4,-1.0,-0.6,0.3,1.0,0.7,-0.2,-0.9,-0.8,0.0,0.9,0.9,0.1,-0.8,-1.0,-0.3,0.7,1.0,0.4,-0.6,-1.0,-0.5,0.4,1.0,0.6,-0.3,-1.0,-0.7,0.2,0.9,0.8,-0.0,-0.9,-0.9,-0.1,0.8,1.0,0.3,-0.7,-1.0,-0.4,0.6,1.0,0.5,-0.4,-1.0,-0.6,0.3,1.0,0.7,-0.2,-0.9,-0.8,0.0,0.9,0.9,0.1,-0.8,-0.9,-0.2,0.7,1.0,0.4,-0.6,-1.0,-0.5,0.5,1.0,0.6,-0.3,-1.0,-0.7,0.2,0.9,0.8,-0.0,-0.9,-0.9,-0.1,0.8,0.9,0.2,-0.7,-1.0,-0.4,0.6,1.0,0.5,-0.5,-1.0,-0.6,0.3,1.0]]}

              '
          application/octet-stream:
            schema:
              type: string
              format: binary
              anyOf:
              - type: string
                format: binary
              - {}
      security:
      - key: []
  /v1/galleries/{gallery}/subjects/{subject}/samples:
    post:
      tags:
      - subjects
      summary: Enroll Set
      description: 'Enroll a set as a new subject, or add it to one. An image sent twice counts once.


        `metadata` replaces the subject''s. For a subject that exists, `force` and new metadata need the

        scope `enroll`.'
      operationId: enroll_set
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
        example: Ada
      - name: crops
        in: query
        required: false
        schema:
          type: boolean
          description: Also return a small picture of each face that the answer mentions.
          default: false
          title: Crops
        description: Also return a small picture of each face that the answer mentions.
      - name: face
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            pattern: ^([0-9]{1,6}:)?[0-9]{1,6}(,[0-9]{1,6}){3}$
          description: 'Which face of a photo to take, as `INDEX:X,Y,WIDTH,HEIGHT`: the photo''s position
            in the set

            (0 if left out) and the face''s box. Repeat the parameter for several photos.'
          examples:
          - - 0:412,96,120,150
          title: Face
        description: 'Which face of a photo to take, as `INDEX:X,Y,WIDTH,HEIGHT`: the photo''s position
          in the set

          (0 if left out) and the face''s box. Repeat the parameter for several photos.'
      - name: force
        in: query
        required: false
        schema:
          type: boolean
          description: Enroll faces that seem to be another person's, a suspended subject's, or a print.
          default: false
          title: Force
        description: Enroll faces that seem to be another person's, a suspended subject's, or a print.
      - name: one_person
        in: query
        required: false
        schema:
          type: boolean
          description: With `force`, the set must still show one person, who need not be like the subject.
          default: false
          title: One Person
        description: With `force`, the set must still show one person, who need not be like the subject.
      - name: expires_at
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: When the subject is erased. Without it, a subject keeps the expiry that it has.
          title: Expires At
        description: When the subject is erased. Without it, a subject keeps the expiry that it has.
      - name: name_visits
        in: query
        required: false
        schema:
          type: boolean
          description: Also name the person's earlier unknown visits. It needs the scopes `match` and
            `visits`.
          default: false
          title: Name Visits
        description: Also name the person's earlier unknown visits. It needs the scopes `match` and `visits`.
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
        description: 'Run the call and undo it. It fails as it would, or gives 202 with its `answer` and
          with `changes`: how many more or fewer `subjects`, `samples`, `faces`, `visits` and `visit_faces`
          the gallery would hold.'
      responses:
        '200':
          description: The subject existed.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Enrollment'
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Enrollment'
        '202':
          description: With `dry_run`, a JSON object of `answer` and `changes`.
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict, space_changed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
                space_changed:
                  $ref: '#/components/examples/space_changed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, nothing_usable, mixed_people, rank_too_high
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                nothing_usable:
                  $ref: '#/components/examples/nothing_usable'
                mixed_people:
                  $ref: '#/components/examples/mixed_people'
                rank_too_high:
                  $ref: '#/components/examples/rank_too_high'
        '503':
          description: models_unavailable, database_unavailable, index_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                models_unavailable:
                  $ref: '#/components/examples/models_unavailable'
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                index_unavailable:
                  $ref: '#/components/examples/index_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - add
      x-whole-server: false
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JsonEnrollment'
            example:
              vectors:
              - - 0.0
                - 0.8
                - 0.9
                - 0.1
                - -0.8
                - -1.0
                - -0.3
                - 0.7
                - 1.0
                - 0.4
                - -0.5
                - -1.0
                - -0.5
                - 0.4
                - 1.0
                - 0.7
                - -0.3
                - -1.0
                - -0.8
                - 0.1
                - 0.9
                - 0.8
                - -0.0
                - -0.8
                - -0.9
                - -0.1
                - 0.8
                - 1.0
                - 0.3
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.4
                - -1.0
                - -0.6
                - 0.3
                - 1.0
                - 0.7
                - -0.2
                - -0.9
                - -0.8
                - 0.0
                - 0.9
                - 0.9
                - 0.1
                - -0.8
                - -1.0
                - -0.3
                - 0.7
                - 1.0
                - 0.4
                - -0.6
                - -1.0
                - -0.5
                - 0.4
                - 1.0
                - 0.6
                - -0.3
                - -1.0
                - -0.7
                - 0.2
                - 0.9
                - 0.8
                - -0.0
                - -0.9
                - -0.9
                - -0.1
                - 0.8
                - 1.0
                - 0.3
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.4
                - -1.0
                - -0.6
                - 0.3
                - 1.0
                - 0.7
                - -0.2
                - -0.9
                - -0.8
                - 0.0
                - 0.9
                - 0.9
                - 0.1
                - -0.8
                - -0.9
                - -0.2
                - 0.7
                - 1.0
                - 0.4
                - -0.6
                - -1.0
                - -0.5
                - 0.5
                - 1.0
                - 0.6
                - -0.3
                - -1.0
                - -0.7
                - 0.2
                - 0.9
                - 0.8
                - -0.0
                - -0.9
                - -0.9
                - -0.1
                - 0.8
                - 0.9
                - 0.2
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.5
                - -1.0
                - -0.6
                - 0.3
                - 1.0
              metadata:
                team: analysis
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FormEnrollment'
      security:
      - key: []
  /v1/galleries/{gallery}/subjects:
    get:
      tags:
      - subjects
      summary: List Subjects
      description: One page of a gallery's subjects, optionally searched and sorted.
      operationId: list_subjects
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: after
        in: query
        required: false
        schema:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          description: The last page's `next`.
          default: 0
          title: After
        description: The last page's `next`.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: search
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00]*$
          - type: 'null'
          description: Words that the name must contain, in any order. Case, accents and punctuation are
            ignored.
          title: Search
        description: Words that the name must contain, in any order. Case, accents and punctuation are
          ignored.
      - name: search_metadata
        in: query
        required: false
        schema:
          type: boolean
          description: The words may also be in the values of the metadata. This reads the whole gallery.
          default: false
          title: Search Metadata
        description: The words may also be in the values of the metadata. This reads the whole gallery.
      - name: sort
        in: query
        required: false
        schema:
          enum:
          - created
          - -created
          - name
          - -name
          - enrolled_at
          - -enrolled_at
          - samples
          - -samples
          type: string
          description: A minus sign reverses the order. `created` is the order of first enrollment.
          default: created
          title: Sort
        description: A minus sign reverses the order. `created` is the order of first enrollment.
      - name: suspended
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          description: List only suspended subjects, or only the others.
          title: Suspended
        description: List only suspended subjects, or only the others.
      - name: total
        in: query
        required: false
        schema:
          type: boolean
          description: With `false`, the subjects are not counted. With a filter, counting reads the gallery.
          default: true
          title: Total
        description: With `false`, the subjects are not counted. With a filter, counting reads the gallery.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SubjectPage'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - enroll
      x-whole-server: false
      security:
      - key: []
    patch:
      tags:
      - subjects
      summary: Change Subjects
      description: Replace the metadata of many subjects, such as the appearances of a folder that has
        moved.
      operationId: change_subjects
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MetadataChanges'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChangeSummary'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - enroll
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/subjects/{subject}:
    get:
      tags:
      - subjects
      summary: Read Subject
      description: A subject with the details of its samples.
      operationId: read_subject
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
        example: Ada
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SubjectInfo'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - enroll
      x-whole-server: false
      security:
      - key: []
    patch:
      tags:
      - subjects
      summary: Change Subject
      description: Rename a subject, set its metadata, or suspend it.
      operationId: change_subject
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
        example: Ada
      - name: if-match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The subject's `etag`. If it has changed since, nothing is.
          title: If-Match
        description: The subject's `etag`. If it has changed since, nothing is.
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
        description: 'Run the call and undo it. It fails as it would, or gives 202 with its `answer` and
          with `changes`: how many more or fewer `subjects`, `samples`, `faces`, `visits` and `visit_faces`
          the gallery would hold.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SubjectChange'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SubjectInfo'
        '202':
          description: With `dry_run`, a JSON object of `answer` and `changes`.
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
        '412':
          description: precondition_failed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                precondition_failed:
                  $ref: '#/components/examples/precondition_failed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - enroll
      x-whole-server: false
      security:
      - key: []
    delete:
      tags:
      - subjects
      summary: Erase Subject
      description: Erase a subject. Once this has answered, no replica matches it.
      operationId: erase_subject
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
        example: Ada
      - name: if-match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The subject's `etag`. If it has changed since, nothing is.
          title: If-Match
        description: The subject's `etag`. If it has changed since, nothing is.
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
        description: 'Run the call and undo it. It fails as it would, or gives 202 with its `answer` and
          with `changes`: how many more or fewer `subjects`, `samples`, `faces`, `visits` and `visit_faces`
          the gallery would hold.'
      responses:
        '202':
          description: With `dry_run`, a JSON object of `answer` and `changes`.
        '204':
          description: Successful Response
          headers:
            Erasure-Receipt:
              description: Keep it, to check the erasure later.
              schema:
                type: string
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '412':
          description: precondition_failed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                precondition_failed:
                  $ref: '#/components/examples/precondition_failed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - enroll
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/subjects/{subject}/merge:
    post:
      tags:
      - subjects
      summary: Merge Subject
      description: Give this subject's samples and visits to another, and erase it. Answers with the other.
      operationId: merge_subject
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
        example: Ada
      - name: if-match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The subject's `etag`. If it has changed since, nothing is.
          title: If-Match
        description: The subject's `etag`. If it has changed since, nothing is.
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
        description: 'Run the call and undo it. It fails as it would, or gives 202 with its `answer` and
          with `changes`: how many more or fewer `subjects`, `samples`, `faces`, `visits` and `visit_faces`
          the gallery would hold.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Merge'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SubjectInfo'
        '202':
          description: With `dry_run`, a JSON object of `answer` and `changes`.
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
        '412':
          description: precondition_failed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                precondition_failed:
                  $ref: '#/components/examples/precondition_failed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, rank_too_high
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                rank_too_high:
                  $ref: '#/components/examples/rank_too_high'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - enroll
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/erase:
    post:
      tags:
      - subjects
      summary: Erase Subjects
      description: Erase many subjects, such as the appearances that a search has found.
      operationId: erase_subjects
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
        description: 'Run the call and undo it. It fails as it would, or gives 202 with its `answer` and
          with `changes`: how many more or fewer `subjects`, `samples`, `faces`, `visits` and `visit_faces`
          the gallery would hold.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Erasure'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErasureSummary'
        '202':
          description: With `dry_run`, a JSON object of `answer` and `changes`.
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - enroll
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/erased:
    post:
      tags:
      - subjects
      summary: Find Erased
      description: Which of these names were erased from an archive, and are kept out of it.
      operationId: find_erased
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Names'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Names'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - enroll
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/subjects/{subject}/samples/{id}:
    delete:
      tags:
      - subjects
      summary: Erase Sample
      description: Erase one sample. With its last sample the subject is erased, unless `keep_subject`.
      operationId: erase_sample
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
        example: Ada
      - name: id
        in: path
        required: true
        schema:
          type: string
          examples:
          - 3f9a0c51b7de
          title: Id
      - name: keep_subject
        in: query
        required: false
        schema:
          type: boolean
          description: Refuse to erase the last sample, which would erase the subject.
          default: false
          title: Keep Subject
        description: Refuse to erase the last sample, which would erase the subject.
      - name: if-match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The subject's `etag`. If it has changed since, nothing is.
          title: If-Match
        description: The subject's `etag`. If it has changed since, nothing is.
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
        description: 'Run the call and undo it. It fails as it would, or gives 202 with its `answer` and
          with `changes`: how many more or fewer `subjects`, `samples`, `faces`, `visits` and `visit_faces`
          the gallery would hold.'
      responses:
        '202':
          description: With `dry_run`, a JSON object of `answer` and `changes`.
        '204':
          description: Successful Response
          headers:
            Erasure-Receipt:
              description: Keep it, to check the erasure later.
              schema:
                type: string
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
        '412':
          description: precondition_failed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                precondition_failed:
                  $ref: '#/components/examples/precondition_failed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - enroll
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/subjects/{subject}/samples/{id}/move:
    post:
      tags:
      - subjects
      summary: Move Sample
      description: Give a misfiled sample to another subject. Answers with that subject.
      operationId: move_sample
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
        example: Ada
      - name: id
        in: path
        required: true
        schema:
          type: string
          examples:
          - 3f9a0c51b7de
          title: Id
      - name: if-match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The subject's `etag`. If it has changed since, nothing is.
          title: If-Match
        description: The subject's `etag`. If it has changed since, nothing is.
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
        description: 'Run the call and undo it. It fails as it would, or gives 202 with its `answer` and
          with `changes`: how many more or fewer `subjects`, `samples`, `faces`, `visits` and `visit_faces`
          the gallery would hold.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SampleMove'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SubjectInfo'
        '202':
          description: With `dry_run`, a JSON object of `answer` and `changes`.
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
        '412':
          description: precondition_failed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                precondition_failed:
                  $ref: '#/components/examples/precondition_failed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, rank_too_high
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                rank_too_high:
                  $ref: '#/components/examples/rank_too_high'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - enroll
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/subjects/{subject}/samples/{id}/face:
    get:
      tags:
      - subjects
      summary: Read Face
      description: A sample's aligned face, in a gallery with `keep_faces`.
      operationId: read_face
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
        example: Ada
      - name: id
        in: path
        required: true
        schema:
          type: string
          examples:
          - 3f9a0c51b7de
          title: Id
      responses:
        '200':
          description: Successful Response
          content:
            image/png:
              schema:
                type: string
                format: binary
            application/octet-stream:
              schema:
                type: string
                format: binary
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - enroll
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/subjects/{subject}/export:
    get:
      tags:
      - subjects
      summary: Export Subject
      description: A person's own copy of all that is held on them. It needs the scope `visits` too.
      operationId: export_subject
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
        example: Ada
      responses:
        '200':
          description: Successful Response
          content:
            application/zip:
              schema:
                type: string
                format: binary
            application/octet-stream:
              schema:
                type: string
                format: binary
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - export
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/erasures/{receipt}:
    get:
      tags:
      - subjects
      summary: Check Erasure
      description: When an erasure was made, how much it removed, and whether it still holds.
      operationId: check_erasure
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: receipt
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Receipt
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Receipt'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - enroll
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/identify:
    post:
      tags:
      - matching
      summary: Identify Set
      description: Rank subjects by their minimal principal angle to one person's set, and decide.
      operationId: identify_set
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: crops
        in: query
        required: false
        schema:
          type: boolean
          description: Also return a small picture of each face that the answer mentions.
          default: false
          title: Crops
        description: Also return a small picture of each face that the answer mentions.
      - name: false_match_rate
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            exclusiveMaximum: 1
            exclusiveMinimum: 0
          - type: 'null'
          description: The chance that a stranger's request ends in `match`.
          title: False Match Rate
        description: The chance that a stranger's request ends in `match`.
      - name: max_angle
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            maximum: 1.5708
            minimum: 0
          - type: 'null'
          description: A threshold of your own, in radians.
          title: Max Angle
        description: A threshold of your own, in radians.
      - name: liveness
        in: query
        required: false
        schema:
          type: boolean
          description: Name someone only if the set is judged to be live.
          default: false
          title: Liveness
        description: Name someone only if the set is judged to be live.
      - name: top_k
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 5
          title: Top K
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Identification'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict, space_changed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
                space_changed:
                  $ref: '#/components/examples/space_changed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, nothing_usable, mixed_people, rank_too_high
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                nothing_usable:
                  $ref: '#/components/examples/nothing_usable'
                mixed_people:
                  $ref: '#/components/examples/mixed_people'
                rank_too_high:
                  $ref: '#/components/examples/rank_too_high'
        '503':
          description: models_unavailable, database_unavailable, index_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                models_unavailable:
                  $ref: '#/components/examples/models_unavailable'
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                index_unavailable:
                  $ref: '#/components/examples/index_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - match
      x-whole-server: false
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JsonSet'
            example:
              vectors:
              - - 0.0
                - 0.8
                - 0.9
                - 0.1
                - -0.8
                - -1.0
                - -0.3
                - 0.7
                - 1.0
                - 0.4
                - -0.5
                - -1.0
                - -0.5
                - 0.4
                - 1.0
                - 0.7
                - -0.3
                - -1.0
                - -0.8
                - 0.1
                - 0.9
                - 0.8
                - -0.0
                - -0.8
                - -0.9
                - -0.1
                - 0.8
                - 1.0
                - 0.3
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.4
                - -1.0
                - -0.6
                - 0.3
                - 1.0
                - 0.7
                - -0.2
                - -0.9
                - -0.8
                - 0.0
                - 0.9
                - 0.9
                - 0.1
                - -0.8
                - -1.0
                - -0.3
                - 0.7
                - 1.0
                - 0.4
                - -0.6
                - -1.0
                - -0.5
                - 0.4
                - 1.0
                - 0.6
                - -0.3
                - -1.0
                - -0.7
                - 0.2
                - 0.9
                - 0.8
                - -0.0
                - -0.9
                - -0.9
                - -0.1
                - 0.8
                - 1.0
                - 0.3
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.4
                - -1.0
                - -0.6
                - 0.3
                - 1.0
                - 0.7
                - -0.2
                - -0.9
                - -0.8
                - 0.0
                - 0.9
                - 0.9
                - 0.1
                - -0.8
                - -0.9
                - -0.2
                - 0.7
                - 1.0
                - 0.4
                - -0.6
                - -1.0
                - -0.5
                - 0.5
                - 1.0
                - 0.6
                - -0.3
                - -1.0
                - -0.7
                - 0.2
                - 0.9
                - 0.8
                - -0.0
                - -0.9
                - -0.9
                - -0.1
                - 0.8
                - 0.9
                - 0.2
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.5
                - -1.0
                - -0.6
                - 0.3
                - 1.0
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FormSet'
      security:
      - key: []
  /v1/galleries/{gallery}/identify-all:
    post:
      tags:
      - matching
      summary: Identify Everyone
      description: Group the faces of photos and clips into people, and give each one decision.
      operationId: identify_everyone
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: crops
        in: query
        required: false
        schema:
          type: boolean
          description: Also return a small picture of each face that the answer mentions.
          default: false
          title: Crops
        description: Also return a small picture of each face that the answer mentions.
      - name: false_match_rate
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            exclusiveMaximum: 1
            exclusiveMinimum: 0
          - type: 'null'
          description: The chance that a stranger's request ends in `match`.
          title: False Match Rate
        description: The chance that a stranger's request ends in `match`.
      - name: max_angle
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            maximum: 1.5708
            minimum: 0
          - type: 'null'
          description: A threshold of your own, in radians.
          title: Max Angle
        description: A threshold of your own, in radians.
      - name: liveness
        in: query
        required: false
        schema:
          type: boolean
          description: Name someone only if the set is judged to be live.
          default: false
          title: Liveness
        description: Name someone only if the set is judged to be live.
      - name: top_k
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 5
          title: Top K
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Crowd'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict, space_changed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
                space_changed:
                  $ref: '#/components/examples/space_changed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, nothing_usable, mixed_people, rank_too_high
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                nothing_usable:
                  $ref: '#/components/examples/nothing_usable'
                mixed_people:
                  $ref: '#/components/examples/mixed_people'
                rank_too_high:
                  $ref: '#/components/examples/rank_too_high'
        '503':
          description: models_unavailable, database_unavailable, index_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                models_unavailable:
                  $ref: '#/components/examples/models_unavailable'
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                index_unavailable:
                  $ref: '#/components/examples/index_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - match
      x-whole-server: false
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JsonSet'
            example:
              vectors:
              - - 0.0
                - 0.8
                - 0.9
                - 0.1
                - -0.8
                - -1.0
                - -0.3
                - 0.7
                - 1.0
                - 0.4
                - -0.5
                - -1.0
                - -0.5
                - 0.4
                - 1.0
                - 0.7
                - -0.3
                - -1.0
                - -0.8
                - 0.1
                - 0.9
                - 0.8
                - -0.0
                - -0.8
                - -0.9
                - -0.1
                - 0.8
                - 1.0
                - 0.3
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.4
                - -1.0
                - -0.6
                - 0.3
                - 1.0
                - 0.7
                - -0.2
                - -0.9
                - -0.8
                - 0.0
                - 0.9
                - 0.9
                - 0.1
                - -0.8
                - -1.0
                - -0.3
                - 0.7
                - 1.0
                - 0.4
                - -0.6
                - -1.0
                - -0.5
                - 0.4
                - 1.0
                - 0.6
                - -0.3
                - -1.0
                - -0.7
                - 0.2
                - 0.9
                - 0.8
                - -0.0
                - -0.9
                - -0.9
                - -0.1
                - 0.8
                - 1.0
                - 0.3
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.4
                - -1.0
                - -0.6
                - 0.3
                - 1.0
                - 0.7
                - -0.2
                - -0.9
                - -0.8
                - 0.0
                - 0.9
                - 0.9
                - 0.1
                - -0.8
                - -0.9
                - -0.2
                - 0.7
                - 1.0
                - 0.4
                - -0.6
                - -1.0
                - -0.5
                - 0.5
                - 1.0
                - 0.6
                - -0.3
                - -1.0
                - -0.7
                - 0.2
                - 0.9
                - 0.8
                - -0.0
                - -0.9
                - -0.9
                - -0.1
                - 0.8
                - 0.9
                - 0.2
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.5
                - -1.0
                - -0.6
                - 0.3
                - 1.0
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FormSet'
      security:
      - key: []
  /v1/galleries/{gallery}/subjects/{subject}/verify:
    post:
      tags:
      - matching
      summary: Verify Subject
      description: Decide whether a set shows this subject.
      operationId: verify_subject
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
        example: Ada
      - name: crops
        in: query
        required: false
        schema:
          type: boolean
          description: Also return a small picture of each face that the answer mentions.
          default: false
          title: Crops
        description: Also return a small picture of each face that the answer mentions.
      - name: false_match_rate
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            exclusiveMaximum: 1
            exclusiveMinimum: 0
          - type: 'null'
          description: The chance that a stranger's request ends in `match`.
          title: False Match Rate
        description: The chance that a stranger's request ends in `match`.
      - name: max_angle
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            maximum: 1.5708
            minimum: 0
          - type: 'null'
          description: A threshold of your own, in radians.
          title: Max Angle
        description: A threshold of your own, in radians.
      - name: liveness
        in: query
        required: false
        schema:
          type: boolean
          description: Name someone only if the set is judged to be live.
          default: false
          title: Liveness
        description: Name someone only if the set is judged to be live.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Verification'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict, space_changed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
                space_changed:
                  $ref: '#/components/examples/space_changed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, nothing_usable, mixed_people, rank_too_high
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                nothing_usable:
                  $ref: '#/components/examples/nothing_usable'
                mixed_people:
                  $ref: '#/components/examples/mixed_people'
                rank_too_high:
                  $ref: '#/components/examples/rank_too_high'
        '503':
          description: models_unavailable, database_unavailable, index_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                models_unavailable:
                  $ref: '#/components/examples/models_unavailable'
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                index_unavailable:
                  $ref: '#/components/examples/index_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - match
      x-whole-server: false
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JsonSet'
            example:
              vectors:
              - - 0.0
                - 0.8
                - 0.9
                - 0.1
                - -0.8
                - -1.0
                - -0.3
                - 0.7
                - 1.0
                - 0.4
                - -0.5
                - -1.0
                - -0.5
                - 0.4
                - 1.0
                - 0.7
                - -0.3
                - -1.0
                - -0.8
                - 0.1
                - 0.9
                - 0.8
                - -0.0
                - -0.8
                - -0.9
                - -0.1
                - 0.8
                - 1.0
                - 0.3
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.4
                - -1.0
                - -0.6
                - 0.3
                - 1.0
                - 0.7
                - -0.2
                - -0.9
                - -0.8
                - 0.0
                - 0.9
                - 0.9
                - 0.1
                - -0.8
                - -1.0
                - -0.3
                - 0.7
                - 1.0
                - 0.4
                - -0.6
                - -1.0
                - -0.5
                - 0.4
                - 1.0
                - 0.6
                - -0.3
                - -1.0
                - -0.7
                - 0.2
                - 0.9
                - 0.8
                - -0.0
                - -0.9
                - -0.9
                - -0.1
                - 0.8
                - 1.0
                - 0.3
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.4
                - -1.0
                - -0.6
                - 0.3
                - 1.0
                - 0.7
                - -0.2
                - -0.9
                - -0.8
                - 0.0
                - 0.9
                - 0.9
                - 0.1
                - -0.8
                - -0.9
                - -0.2
                - 0.7
                - 1.0
                - 0.4
                - -0.6
                - -1.0
                - -0.5
                - 0.5
                - 1.0
                - 0.6
                - -0.3
                - -1.0
                - -0.7
                - 0.2
                - 0.9
                - 0.8
                - -0.0
                - -0.9
                - -0.9
                - -0.1
                - 0.8
                - 0.9
                - 0.2
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.5
                - -1.0
                - -0.6
                - 0.3
                - 1.0
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FormSet'
      security:
      - key: []
  /v1/compare:
    post:
      tags:
      - matching
      summary: Compare Sets
      description: All principal angles between two sets. Nothing is stored.
      operationId: compare_sets
      parameters:
      - name: space
        in: query
        required: false
        schema:
          enum:
          - embedding
          - pixels
          - invariant
          - vectors
          type: string
          default: embedding
          title: Space
      - name: model
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          description: 'Only in `embedding`: the face model. Only a rebuild changes it.'
          title: Model
        description: 'Only in `embedding`: the face model. Only a rebuild changes it.'
      - name: crop
        in: query
        required: false
        schema:
          enum:
          - detect
          - aligned
          type: string
          description: '`aligned` takes the whole image as the face.'
          default: detect
          title: Crop
        description: '`aligned` takes the whole image as the face.'
      - name: rank
        in: query
        required: false
        schema:
          default: auto
          title: Rank
      - name: mirror
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          description: Add each image's mirror. Only in `pixels`, where it is on by default.
          title: Mirror
        description: Add each image's mirror. Only in `pixels`, where it is on by default.
      - name: preprocess
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - raw
            - tan_triggs
            type: string
          - type: 'null'
          description: Only in `pixels`; `raw` by default.
          title: Preprocess
        description: Only in `pixels`; `raw` by default.
      - name: mapper
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          description: 'In `invariant`, a mapper on pixels: the built-in one by default. In `embedding`,
            a mapper on

            the model''s vectors, or null for the model''s own; there it can change later.'
          title: Mapper
        description: 'In `invariant`, a mapper on pixels: the built-in one by default. In `embedding`,
          a mapper on

          the model''s vectors, or null for the model''s own; there it can change later.'
      - name: dimension
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 4096
            minimum: 4
          - type: 'null'
          description: Needed in `vectors`; the other spaces know their own.
          title: Dimension
        description: Needed in `vectors`; the other spaces know their own.
      - name: crops
        in: query
        required: false
        schema:
          type: boolean
          description: Also return a small picture of each face that the answer mentions.
          default: false
          title: Crops
        description: Also return a small picture of each face that the answer mentions.
      - name: false_match_rate
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            exclusiveMaximum: 1
            exclusiveMinimum: 0
          - type: 'null'
          description: The chance that a stranger's request ends in `match`.
          title: False Match Rate
        description: The chance that a stranger's request ends in `match`.
      - name: max_angle
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            maximum: 1.5708
            minimum: 0
          - type: 'null'
          description: A threshold of your own, in radians.
          title: Max Angle
        description: A threshold of your own, in radians.
      - name: pictures
        in: query
        required: false
        schema:
          type: boolean
          description: Also draw the first principal vectors. Only in `pixels`.
          default: false
          title: Pictures
        description: Also draw the first principal vectors. Only in `pixels`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict, space_changed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
                space_changed:
                  $ref: '#/components/examples/space_changed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, nothing_usable, mixed_people, rank_too_high
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                nothing_usable:
                  $ref: '#/components/examples/nothing_usable'
                mixed_people:
                  $ref: '#/components/examples/mixed_people'
                rank_too_high:
                  $ref: '#/components/examples/rank_too_high'
        '503':
          description: models_unavailable, database_unavailable, index_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                models_unavailable:
                  $ref: '#/components/examples/models_unavailable'
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                index_unavailable:
                  $ref: '#/components/examples/index_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - match
      x-whole-server: false
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JsonPair'
            example:
              left:
                vectors:
                - - 0.0
                  - 0.8
                  - 0.9
                  - 0.1
                  - -0.8
                  - -1.0
                  - -0.3
                  - 0.7
                  - 1.0
                  - 0.4
                  - -0.5
                  - -1.0
                  - -0.5
                  - 0.4
                  - 1.0
                  - 0.7
                  - -0.3
                  - -1.0
                  - -0.8
                  - 0.1
                  - 0.9
                  - 0.8
                  - -0.0
                  - -0.8
                  - -0.9
                  - -0.1
                  - 0.8
                  - 1.0
                  - 0.3
                  - -0.7
                  - -1.0
                  - -0.4
                  - 0.6
                  - 1.0
                  - 0.5
                  - -0.4
                  - -1.0
                  - -0.6
                  - 0.3
                  - 1.0
                  - 0.7
                  - -0.2
                  - -0.9
                  - -0.8
                  - 0.0
                  - 0.9
                  - 0.9
                  - 0.1
                  - -0.8
                  - -1.0
                  - -0.3
                  - 0.7
                  - 1.0
                  - 0.4
                  - -0.6
                  - -1.0
                  - -0.5
                  - 0.4
                  - 1.0
                  - 0.6
                  - -0.3
                  - -1.0
                  - -0.7
                  - 0.2
                  - 0.9
                  - 0.8
                  - -0.0
                  - -0.9
                  - -0.9
                  - -0.1
                  - 0.8
                  - 1.0
                  - 0.3
                  - -0.7
                  - -1.0
                  - -0.4
                  - 0.6
                  - 1.0
                  - 0.5
                  - -0.4
                  - -1.0
                  - -0.6
                  - 0.3
                  - 1.0
                  - 0.7
                  - -0.2
                  - -0.9
                  - -0.8
                  - 0.0
                  - 0.9
                  - 0.9
                  - 0.1
                  - -0.8
                  - -0.9
                  - -0.2
                  - 0.7
                  - 1.0
                  - 0.4
                  - -0.6
                  - -1.0
                  - -0.5
                  - 0.5
                  - 1.0
                  - 0.6
                  - -0.3
                  - -1.0
                  - -0.7
                  - 0.2
                  - 0.9
                  - 0.8
                  - -0.0
                  - -0.9
                  - -0.9
                  - -0.1
                  - 0.8
                  - 0.9
                  - 0.2
                  - -0.7
                  - -1.0
                  - -0.4
                  - 0.6
                  - 1.0
                  - 0.5
                  - -0.5
                  - -1.0
                  - -0.6
                  - 0.3
                  - 1.0
              right:
                vectors:
                - - 0.5
                  - 1.0
                  - 0.6
                  - -0.4
                  - -1.0
                  - -0.7
                  - 0.2
                  - 0.9
                  - 0.8
                  - -0.1
                  - -0.9
                  - -0.9
                  - -0.1
                  - 0.8
                  - 0.9
                  - 0.2
                  - -0.7
                  - -1.0
                  - -0.3
                  - 0.6
                  - 1.0
                  - 0.5
                  - -0.5
                  - -1.0
                  - -0.6
                  - 0.4
                  - 1.0
                  - 0.7
                  - -0.2
                  - -0.9
                  - -0.8
                  - 0.1
                  - 0.9
                  - 0.9
                  - 0.1
                  - -0.8
                  - -0.9
                  - -0.2
                  - 0.7
                  - 1.0
                  - 0.3
                  - -0.6
                  - -1.0
                  - -0.5
                  - 0.5
                  - 1.0
                  - 0.6
                  - -0.4
                  - -1.0
                  - -0.7
                  - 0.2
                  - 0.9
                  - 0.8
                  - -0.1
                  - -0.9
                  - -0.9
                  - -0.0
                  - 0.8
                  - 0.9
                  - 0.2
                  - -0.7
                  - -1.0
                  - -0.3
                  - 0.6
                  - 1.0
                  - 0.5
                  - -0.5
                  - -1.0
                  - -0.6
                  - 0.4
                  - 1.0
                  - 0.7
                  - -0.2
                  - -0.9
                  - -0.8
                  - 0.1
                  - 0.9
                  - 0.9
                  - 0.0
                  - -0.8
                  - -0.9
                  - -0.2
                  - 0.7
                  - 1.0
                  - 0.3
                  - -0.6
                  - -1.0
                  - -0.4
                  - 0.5
                  - 1.0
                  - 0.6
                  - -0.4
                  - -1.0
                  - -0.7
                  - 0.2
                  - 0.9
                  - 0.8
                  - -0.1
                  - -0.9
                  - -0.9
                  - -0.0
                  - 0.8
                  - 0.9
                  - 0.2
                  - -0.7
                  - -1.0
                  - -0.3
                  - 0.6
                  - 1.0
                  - 0.4
                  - -0.5
                  - -1.0
                  - -0.6
                  - 0.4
                  - 1.0
                  - 0.7
                  - -0.3
                  - -1.0
                  - -0.8
                  - 0.1
                  - 0.9
                  - 0.9
                  - 0.0
                  - -0.8
                  - -0.9
                  - -0.2
                  - 0.7
                  - 1.0
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FormPair'
      security:
      - key: []
  /v1/galleries/{gallery}/sessions:
    post:
      tags:
      - sessions
      summary: Open Session
      description: Open a session in which a browser verifies or enrolls a subject. Give it the `url`.
      operationId: open_session
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SessionRequest'
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewSession'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict, space_changed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
                space_changed:
                  $ref: '#/components/examples/space_changed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '429':
          description: too_many_failures
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_many_failures:
                  $ref: '#/components/examples/too_many_failures'
        '503':
          description: models_unavailable, database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                models_unavailable:
                  $ref: '#/components/examples/models_unavailable'
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - match
      - add
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/sessions/{id}:
    get:
      tags:
      - sessions
      summary: Read Session
      description: A session's result. It needs the scope that its purpose needs.
      operationId: read_session
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SessionInfo'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - match
      - add
      x-whole-server: false
      security:
      - key: []
  /v1/session:
    get:
      tags:
      - sessions
      summary: Read Prompt
      description: 'For the browser, with the session''s token: what the person should do now.'
      operationId: read_prompt
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Prompt'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes: []
      x-whole-server: false
      security:
      - token: []
  /v1/session/frames:
    post:
      tags:
      - sessions
      summary: Send Frames
      description: 'For the browser, with the session''s token: the camera''s next frames, not mirrored.'
      operationId: send_frames
      requestBody:
        content:
          multipart/form-data:
            schema:
              properties:
                files:
                  items:
                    type: string
                    format: binary
                    anyOf:
                    - type: string
                      format: binary
                    - {}
                    example: ''
                  type: array
                  minItems: 1
                  example:
                  - ''
              additionalProperties: false
              type: object
              required:
              - files
        required: true
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Prompt'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, unreadable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                unreadable:
                  $ref: '#/components/examples/unreadable'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes: []
      x-whole-server: false
      security:
      - token: []
  /v1/galleries/{gallery}/subjects/{subject}/lock:
    get:
      tags:
      - sessions
      summary: Read Lock
      description: How many of a subject's sessions have failed in a row, and whether the next may begin.
      operationId: read_lock
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
        example: Ada
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Lock'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - match
      - enroll
      x-whole-server: false
      security:
      - key: []
    delete:
      tags:
      - sessions
      summary: Lift Lock
      description: Forget a subject's failed sessions, which ends a lock or a wait.
      operationId: lift_lock
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
        example: Ada
      - name: if-match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The subject's `etag`. If it has changed since, nothing is.
          title: If-Match
        description: The subject's `etag`. If it has changed since, nothing is.
      responses:
        '204':
          description: Successful Response
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '412':
          description: precondition_failed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                precondition_failed:
                  $ref: '#/components/examples/precondition_failed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - enroll
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/search:
    post:
      tags:
      - search
      summary: Search Subjects
      description: Every subject that matches a set, or a `subject`. The key also needs the scope `enroll`.
      operationId: search_subjects
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: crops
        in: query
        required: false
        schema:
          type: boolean
          description: Also return a small picture of each face that the answer mentions.
          default: false
          title: Crops
        description: Also return a small picture of each face that the answer mentions.
      - name: face
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            pattern: ^([0-9]{1,6}:)?[0-9]{1,6}(,[0-9]{1,6}){3}$
          description: 'Which face of a photo to take, as `INDEX:X,Y,WIDTH,HEIGHT`: the photo''s position
            in the set

            (0 if left out) and the face''s box. Repeat the parameter for several photos.'
          examples:
          - - 0:412,96,120,150
          title: Face
        description: 'Which face of a photo to take, as `INDEX:X,Y,WIDTH,HEIGHT`: the photo''s position
          in the set

          (0 if left out) and the face''s box. Repeat the parameter for several photos.'
      - name: subject
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          description: Search for this subject, in place of a set in the body.
          title: Subject
        description: Search for this subject, in place of a set in the body.
      - name: subject_gallery
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          description: The gallery of `subject`, if it is not the one that is searched.
          title: Subject Gallery
        description: The gallery of `subject`, if it is not the one that is searched.
      - name: confirmed
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          maxItems: 100
          description: 'Subjects, or ids of visits, that a user has seen to be this person. They are always
            matches,

            and help to find more. Repeat the parameter for several.'
          title: Confirmed
        description: 'Subjects, or ids of visits, that a user has seen to be this person. They are always
          matches,

          and help to find more. Repeat the parameter for several.'
      - name: false_match_rate
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            exclusiveMaximum: 1
            exclusiveMinimum: 0
          - type: 'null'
          description: The chance that `matches` holds any wrong one.
          title: False Match Rate
        description: The chance that `matches` holds any wrong one.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 10000
          minimum: 1
          description: The most matches to list, besides those that are confirmed.
          default: 10000
          title: Limit
        description: The most matches to list, besides those that are confirmed.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SearchResult'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict, space_changed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
                space_changed:
                  $ref: '#/components/examples/space_changed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, nothing_usable, mixed_people, rank_too_high
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                nothing_usable:
                  $ref: '#/components/examples/nothing_usable'
                mixed_people:
                  $ref: '#/components/examples/mixed_people'
                rank_too_high:
                  $ref: '#/components/examples/rank_too_high'
        '503':
          description: models_unavailable, database_unavailable, index_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                models_unavailable:
                  $ref: '#/components/examples/models_unavailable'
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                index_unavailable:
                  $ref: '#/components/examples/index_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - match
      x-whole-server: false
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JsonSet'
            example:
              vectors:
              - - 0.0
                - 0.8
                - 0.9
                - 0.1
                - -0.8
                - -1.0
                - -0.3
                - 0.7
                - 1.0
                - 0.4
                - -0.5
                - -1.0
                - -0.5
                - 0.4
                - 1.0
                - 0.7
                - -0.3
                - -1.0
                - -0.8
                - 0.1
                - 0.9
                - 0.8
                - -0.0
                - -0.8
                - -0.9
                - -0.1
                - 0.8
                - 1.0
                - 0.3
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.4
                - -1.0
                - -0.6
                - 0.3
                - 1.0
                - 0.7
                - -0.2
                - -0.9
                - -0.8
                - 0.0
                - 0.9
                - 0.9
                - 0.1
                - -0.8
                - -1.0
                - -0.3
                - 0.7
                - 1.0
                - 0.4
                - -0.6
                - -1.0
                - -0.5
                - 0.4
                - 1.0
                - 0.6
                - -0.3
                - -1.0
                - -0.7
                - 0.2
                - 0.9
                - 0.8
                - -0.0
                - -0.9
                - -0.9
                - -0.1
                - 0.8
                - 1.0
                - 0.3
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.4
                - -1.0
                - -0.6
                - 0.3
                - 1.0
                - 0.7
                - -0.2
                - -0.9
                - -0.8
                - 0.0
                - 0.9
                - 0.9
                - 0.1
                - -0.8
                - -0.9
                - -0.2
                - 0.7
                - 1.0
                - 0.4
                - -0.6
                - -1.0
                - -0.5
                - 0.5
                - 1.0
                - 0.6
                - -0.3
                - -1.0
                - -0.7
                - 0.2
                - 0.9
                - 0.8
                - -0.0
                - -0.9
                - -0.9
                - -0.1
                - 0.8
                - 0.9
                - 0.2
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.5
                - -1.0
                - -0.6
                - 0.3
                - 1.0
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FormSet'
      security:
      - key: []
  /v1/galleries/{gallery}/visits/search:
    post:
      tags:
      - search
      summary: Search Stored Visits
      description: Every visit that matches a set, or a `subject`. The key also needs the scope `visits`.
      operationId: search_stored_visits
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: crops
        in: query
        required: false
        schema:
          type: boolean
          description: Also return a small picture of each face that the answer mentions.
          default: false
          title: Crops
        description: Also return a small picture of each face that the answer mentions.
      - name: face
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            pattern: ^([0-9]{1,6}:)?[0-9]{1,6}(,[0-9]{1,6}){3}$
          description: 'Which face of a photo to take, as `INDEX:X,Y,WIDTH,HEIGHT`: the photo''s position
            in the set

            (0 if left out) and the face''s box. Repeat the parameter for several photos.'
          examples:
          - - 0:412,96,120,150
          title: Face
        description: 'Which face of a photo to take, as `INDEX:X,Y,WIDTH,HEIGHT`: the photo''s position
          in the set

          (0 if left out) and the face''s box. Repeat the parameter for several photos.'
      - name: subject
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          description: Search for this subject, in place of a set in the body.
          title: Subject
        description: Search for this subject, in place of a set in the body.
      - name: subject_gallery
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          description: The gallery of `subject`, if it is not the one that is searched.
          title: Subject Gallery
        description: The gallery of `subject`, if it is not the one that is searched.
      - name: confirmed
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          maxItems: 100
          description: 'Subjects, or ids of visits, that a user has seen to be this person. They are always
            matches,

            and help to find more. Repeat the parameter for several.'
          title: Confirmed
        description: 'Subjects, or ids of visits, that a user has seen to be this person. They are always
          matches,

          and help to find more. Repeat the parameter for several.'
      - name: false_match_rate
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            exclusiveMaximum: 1
            exclusiveMinimum: 0
          - type: 'null'
          description: The chance that `matches` holds any wrong one.
          title: False Match Rate
        description: The chance that `matches` holds any wrong one.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 10000
          minimum: 1
          description: The most matches to list, besides those that are confirmed.
          default: 10000
          title: Limit
        description: The most matches to list, besides those that are confirmed.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VisitSearchResult'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict, space_changed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
                space_changed:
                  $ref: '#/components/examples/space_changed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, nothing_usable, mixed_people, rank_too_high
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                nothing_usable:
                  $ref: '#/components/examples/nothing_usable'
                mixed_people:
                  $ref: '#/components/examples/mixed_people'
                rank_too_high:
                  $ref: '#/components/examples/rank_too_high'
        '503':
          description: models_unavailable, database_unavailable, index_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                models_unavailable:
                  $ref: '#/components/examples/models_unavailable'
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                index_unavailable:
                  $ref: '#/components/examples/index_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - match
      x-whole-server: false
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JsonSet'
            example:
              vectors:
              - - 0.0
                - 0.8
                - 0.9
                - 0.1
                - -0.8
                - -1.0
                - -0.3
                - 0.7
                - 1.0
                - 0.4
                - -0.5
                - -1.0
                - -0.5
                - 0.4
                - 1.0
                - 0.7
                - -0.3
                - -1.0
                - -0.8
                - 0.1
                - 0.9
                - 0.8
                - -0.0
                - -0.8
                - -0.9
                - -0.1
                - 0.8
                - 1.0
                - 0.3
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.4
                - -1.0
                - -0.6
                - 0.3
                - 1.0
                - 0.7
                - -0.2
                - -0.9
                - -0.8
                - 0.0
                - 0.9
                - 0.9
                - 0.1
                - -0.8
                - -1.0
                - -0.3
                - 0.7
                - 1.0
                - 0.4
                - -0.6
                - -1.0
                - -0.5
                - 0.4
                - 1.0
                - 0.6
                - -0.3
                - -1.0
                - -0.7
                - 0.2
                - 0.9
                - 0.8
                - -0.0
                - -0.9
                - -0.9
                - -0.1
                - 0.8
                - 1.0
                - 0.3
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.4
                - -1.0
                - -0.6
                - 0.3
                - 1.0
                - 0.7
                - -0.2
                - -0.9
                - -0.8
                - 0.0
                - 0.9
                - 0.9
                - 0.1
                - -0.8
                - -0.9
                - -0.2
                - 0.7
                - 1.0
                - 0.4
                - -0.6
                - -1.0
                - -0.5
                - 0.5
                - 1.0
                - 0.6
                - -0.3
                - -1.0
                - -0.7
                - 0.2
                - 0.9
                - 0.8
                - -0.0
                - -0.9
                - -0.9
                - -0.1
                - 0.8
                - 0.9
                - 0.2
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.5
                - -1.0
                - -0.6
                - 0.3
                - 1.0
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FormSet'
      security:
      - key: []
  /v1/galleries/{gallery}/evaluate:
    post:
      tags:
      - evaluation
      summary: Evaluate Gallery
      description: Match disjoint random sets of the stored samples, and list likely labelling errors.
      operationId: evaluate_gallery
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: enroll_size
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 32
            minimum: 1
          - type: 'null'
          description: Images or clips in each enrolled set. By default half of what a typical subject
            has.
          title: Enroll Size
        description: Images or clips in each enrolled set. By default half of what a typical subject has.
      - name: probe_size
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 32
            minimum: 1
          - type: 'null'
          description: The same for each probe set, which shares none with the enrolled one.
          title: Probe Size
        description: The same for each probe set, which shares none with the enrolled one.
      - name: draws
        in: query
        required: false
        schema:
          type: integer
          maximum: 20
          minimum: 1
          description: How often the sets are drawn anew.
          default: 10
          title: Draws
        description: How often the sets are drawn anew.
      - name: seed
        in: query
        required: false
        schema:
          type: integer
          minimum: 0
          default: 0
          title: Seed
      - name: false_match_rate
        in: query
        required: false
        schema:
          type: array
          items:
            type: number
            exclusiveMaximum: 1
            exclusiveMinimum: 0
          maxItems: 10
          description: Further rates at which to count errors. Repeat the parameter for several.
          default:
          - 0.01
          - 0.001
          - 0.0001
          title: False Match Rate
        description: Further rates at which to count errors. Repeat the parameter for several.
      - name: group_by
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
          - type: 'null'
          description: A key of the subjects' metadata. The errors are then also given for each of its
            values.
          title: Group By
        description: A key of the subjects' metadata. The errors are then also given for each of its values.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: space_changed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                space_changed:
                  $ref: '#/components/examples/space_changed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - export
      x-whole-server: false
      security:
      - key: []
  /v1/features:
    post:
      tags:
      - mappers
      summary: Map Faces
      description: 'The invariant vector of each face, in order, with its estimated nuisance values.


        By default it is the face model''s vector after that model''s mapper. A set of `vectors` must
        be

        the model''s own, as `/v1/faces` gives them.'
      operationId: map_faces
      parameters:
      - name: crop
        in: query
        required: false
        schema:
          enum:
          - detect
          - aligned
          type: string
          description: '`aligned` takes each whole image as the face.'
          default: detect
          title: Crop
        description: '`aligned` takes each whole image as the face.'
      - name: known
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          description: '`NAME=VALUE` for each nuisance whose value is known, the same for all the inputs.'
          examples:
          - - yaw=30
          title: Known
        description: '`NAME=VALUE` for each nuisance whose value is known, the same for all the inputs.'
      - name: mapper
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          description: By default, the face model's own. `builtin` works on pixels, and needs no face
            model.
          title: Mapper
        description: By default, the face model's own. `builtin` works on pixels, and needs no face model.
      - name: model
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          description: The face model, if it is neither the default one nor the mapper's.
          title: Model
        description: The face model, if it is neither the default one nor the mapper's.
      - name: everyone
        in: query
        required: false
        schema:
          type: boolean
          description: Also the faces in the background, which are far less prominent than a photo's first.
          default: false
          title: Everyone
        description: Also the faces in the background, which are far less prominent than a photo's first.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Features'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict, space_changed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
                space_changed:
                  $ref: '#/components/examples/space_changed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, nothing_usable, mixed_people, rank_too_high
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                nothing_usable:
                  $ref: '#/components/examples/nothing_usable'
                mixed_people:
                  $ref: '#/components/examples/mixed_people'
                rank_too_high:
                  $ref: '#/components/examples/rank_too_high'
        '503':
          description: models_unavailable, database_unavailable, index_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                models_unavailable:
                  $ref: '#/components/examples/models_unavailable'
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                index_unavailable:
                  $ref: '#/components/examples/index_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - match
      x-whole-server: false
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JsonSet'
            example:
              images:
              - BASE64_OF_A_PHOTO
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FormSet'
      security:
      - key: []
  /v1/mappers:
    post:
      tags:
      - mappers
      summary: Train Mapper
      description: 'Start training from `files` (images, or one zip) and `labels`, then poll the mapper.


        `labels` is a CSV with the columns `file`, `subject` and one for each nuisance. With

        `crop=detect`, a folder for each person is enough: yaw and light are then estimated.


        The mapper works on pixels, unless `model` or `gallery` is given. It then works on the face

        model''s vectors, needs no nuisance column, and can be used by a gallery in `embedding`.'
      operationId: train_mapper
      parameters:
      - name: name
        in: query
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Name
        example: office
      - name: crop
        in: query
        required: false
        schema:
          enum:
          - detect
          - aligned
          type: string
          description: '`aligned` takes each whole image as the face.'
          default: detect
          title: Crop
        description: '`aligned` takes each whole image as the face.'
      - name: transform
        in: query
        required: false
        schema:
          enum:
          - linear
          - rotation
          type: string
          default: linear
          title: Transform
      - name: invariance
        in: query
        required: false
        schema:
          enum:
          - joint
          - sequential
          type: string
          description: Remove all nuisances at once, or one after another in the order of their columns.
          default: joint
          title: Invariance
        description: Remove all nuisances at once, or one after another in the order of their columns.
      - name: discrete
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          description: Columns whose numbers are names, such as a lamp's number, and not quantities.
          title: Discrete
        description: Columns whose numbers are names, such as a lamp's number, and not quantities.
      - name: model
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          description: Train on this face model's vectors, for the space `embedding`, and not on pixels.
          title: Model
        description: Train on this face model's vectors, for the space `embedding`, and not on pixels.
      - name: gallery
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          description: 'Train on this gallery''s samples and named visits, with the camera as a nuisance.
            Its model

            and crop apply, and the request has no body.'
          title: Gallery
        description: 'Train on this gallery''s samples and named visits, with the camera as a nuisance.
          Its model

          and crop apply, and the request has no body.'
      responses:
        '202':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MapperInfo'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, unreadable, bad_labels
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                unreadable:
                  $ref: '#/components/examples/unreadable'
                bad_labels:
                  $ref: '#/components/examples/bad_labels'
        '503':
          description: models_unavailable, database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                models_unavailable:
                  $ref: '#/components/examples/models_unavailable'
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - admin
      x-whole-server: true
      requestBody:
        required: false
        content:
          multipart/form-data:
            schema:
              type: object
              required:
              - files
              properties:
                files:
                  type: array
                  minItems: 1
                  items:
                    type: string
                    format: binary
                    anyOf:
                    - type: string
                      format: binary
                    - {}
                    example: ''
                  example:
                  - ''
                labels:
                  type: string
                  format: binary
                  anyOf:
                  - type: string
                    format: binary
                  - {}
              additionalProperties: false
      security:
      - key: []
    get:
      tags:
      - mappers
      summary: List Mappers
      description: All mappers, the built-in one first.
      operationId: list_mappers
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MapperList'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - match
      - add
      - enroll
      - visits
      - export
      - admin
      x-whole-server: false
      security:
      - key: []
  /v1/mappers/{mapper}:
    get:
      tags:
      - mappers
      summary: Read Mapper
      description: A mapper's status and progress and, once it is ready, how well it does.
      operationId: read_mapper
      parameters:
      - name: mapper
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Mapper
        example: builtin
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MapperInfo'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - match
      - add
      - enroll
      - visits
      - export
      - admin
      x-whole-server: false
      security:
      - key: []
    delete:
      tags:
      - mappers
      summary: Erase Mapper
      description: Erase a mapper that no gallery uses, or stop its training.
      operationId: erase_mapper
      parameters:
      - name: mapper
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Mapper
        example: builtin
      responses:
        '204':
          description: Successful Response
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - admin
      x-whole-server: true
      security:
      - key: []
  /v1/mappers/{mapper}/render:
    post:
      tags:
      - mappers
      summary: Render Face
      description: 'The set''s first face at every nuisance value: a row of 96-pixel squares for each
        nuisance.'
      operationId: render_face
      parameters:
      - name: mapper
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Mapper
        example: builtin
      - name: crop
        in: query
        required: false
        schema:
          enum:
          - detect
          - aligned
          type: string
          description: '`aligned` takes each whole image as the face.'
          default: detect
          title: Crop
        description: '`aligned` takes each whole image as the face.'
      - name: known
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          description: '`NAME=VALUE` for each nuisance whose value is known, the same for all the inputs.'
          examples:
          - - yaw=30
          title: Known
        description: '`NAME=VALUE` for each nuisance whose value is known, the same for all the inputs.'
      responses:
        '200':
          description: Successful Response
          content:
            image/png:
              schema:
                type: string
                format: binary
            application/octet-stream:
              schema:
                type: string
                format: binary
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict, space_changed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
                space_changed:
                  $ref: '#/components/examples/space_changed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, nothing_usable, mixed_people, rank_too_high
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                nothing_usable:
                  $ref: '#/components/examples/nothing_usable'
                mixed_people:
                  $ref: '#/components/examples/mixed_people'
                rank_too_high:
                  $ref: '#/components/examples/rank_too_high'
        '503':
          description: models_unavailable, database_unavailable, index_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                models_unavailable:
                  $ref: '#/components/examples/models_unavailable'
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                index_unavailable:
                  $ref: '#/components/examples/index_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - match
      x-whole-server: false
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JsonSet'
            example:
              images:
              - BASE64_OF_A_PHOTO
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FormSet'
      security:
      - key: []
  /v1/models:
    get:
      tags:
      - models
      summary: List Models
      description: The embedding models, the default one first. `facespan models add` adds others.
      operationId: list_models
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelList'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: models_unavailable, database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                models_unavailable:
                  $ref: '#/components/examples/models_unavailable'
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - match
      - add
      - enroll
      - visits
      - export
      - admin
      x-whole-server: false
      security:
      - key: []
  /v1/faces:
    post:
      tags:
      - models
      summary: Find Faces
      description: Each face's box, landmarks, quality and vector. Nothing is stored.
      operationId: find_faces
      parameters:
      - name: crops
        in: query
        required: false
        schema:
          type: boolean
          description: Also return a small picture of each face that the answer mentions.
          default: false
          title: Crops
        description: Also return a small picture of each face that the answer mentions.
      - name: model
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          description: The embedding model, if not the default one.
          title: Model
        description: The embedding model, if not the default one.
      - name: crop
        in: query
        required: false
        schema:
          enum:
          - detect
          - aligned
          type: string
          description: '`aligned` takes each whole image as the face.'
          default: detect
          title: Crop
        description: '`aligned` takes each whole image as the face.'
      - name: everyone
        in: query
        required: false
        schema:
          type: boolean
          description: With `false`, a photo gives only its most prominent face, and a clip its main person.
          default: true
          title: Everyone
        description: With `false`, a photo gives only its most prominent face, and a clip its main person.
      - name: as_set
        in: query
        required: false
        schema:
          type: boolean
          description: 'Take the inputs as one person''s set, and give exactly the faces that a match
            would use. A set

            that a match would refuse is refused here too.'
          default: false
          title: As Set
        description: 'Take the inputs as one person''s set, and give exactly the faces that a match would
          use. A set

          that a match would refuse is refused here too.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Faces'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict, space_changed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
                space_changed:
                  $ref: '#/components/examples/space_changed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, nothing_usable, mixed_people, rank_too_high
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                nothing_usable:
                  $ref: '#/components/examples/nothing_usable'
                mixed_people:
                  $ref: '#/components/examples/mixed_people'
                rank_too_high:
                  $ref: '#/components/examples/rank_too_high'
        '503':
          description: models_unavailable, database_unavailable, index_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                models_unavailable:
                  $ref: '#/components/examples/models_unavailable'
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                index_unavailable:
                  $ref: '#/components/examples/index_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - match
      x-whole-server: false
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JsonSet'
            example:
              images:
              - BASE64_OF_A_PHOTO
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FormSet'
      security:
      - key: []
  /v1/galleries/{gallery}/rebuild:
    post:
      tags:
      - models
      summary: Start Rebuild
      description: 'Start encoding the gallery''s kept faces with another model, and then poll this path.


        Matching and enrollment go on meanwhile. If samples have no kept face, the 409 has the cause

        `faces_missing`, and `subjects` lists those whose photos must be sent again.'
      operationId: start_rebuild
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: model
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          description: Instead of a body.
          title: Model
        description: Instead of a body.
      requestBody:
        content:
          application/json:
            schema:
              anyOf:
              - $ref: '#/components/schemas/RebuildRequest'
              - type: 'null'
              examples:
              - model: sface
              title: Request
            example:
              model: sface
      responses:
        '202':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RebuildInfo'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: models_unavailable, database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                models_unavailable:
                  $ref: '#/components/examples/models_unavailable'
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - admin
      x-whole-server: false
      security:
      - key: []
    get:
      tags:
      - models
      summary: Read Rebuild
      description: The status and progress of the gallery's running or latest rebuild.
      operationId: read_rebuild
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RebuildInfo'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - admin
      x-whole-server: false
      security:
      - key: []
    delete:
      tags:
      - models
      summary: Cancel Rebuild
      description: Stop a running rebuild, or forget one that failed. The gallery is left as it is.
      operationId: cancel_rebuild
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      responses:
        '204':
          description: Successful Response
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - admin
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/visits:
    post:
      tags:
      - visits
      summary: Record Visit
      description: 'Decide on one person''s frames from a camera, and record them as a visit.


        Liveness is always checked. To improve a visit, post better sets under the same `id`, with

        `ongoing` on all but the last.'
      operationId: record_visit
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: crops
        in: query
        required: false
        schema:
          type: boolean
          description: Also return a small picture of each face that the answer mentions.
          default: false
          title: Crops
        description: Also return a small picture of each face that the answer mentions.
      - name: face
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            pattern: ^([0-9]{1,6}:)?[0-9]{1,6}(,[0-9]{1,6}){3}$
          description: 'Which face of a photo to take, as `INDEX:X,Y,WIDTH,HEIGHT`: the photo''s position
            in the set

            (0 if left out) and the face''s box. Repeat the parameter for several photos.'
          examples:
          - - 0:412,96,120,150
          title: Face
        description: 'Which face of a photo to take, as `INDEX:X,Y,WIDTH,HEIGHT`: the photo''s position
          in the set

          (0 if left out) and the face''s box. Repeat the parameter for several photos.'
      - name: camera
        in: query
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Camera
        example: front door
      - name: id
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[A-Za-z0-9._-]{8,64}$
            examples:
            - 5d41402abc4b2a76
          - type: 'null'
          description: Your own id for the visit. Posting it again does not record a second visit.
          title: Id
        description: Your own id for the visit. Posting it again does not record a second visit.
      - name: ongoing
        in: query
        required: false
        schema:
          type: boolean
          description: The person is still in view, and a better set will follow under the same id.
          default: false
          title: Ongoing
        description: The person is still in view, and a better set will follow under the same id.
      - name: started_at
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: '`ended_at` by default.'
          title: Started At
        description: '`ended_at` by default.'
      - name: ended_at
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: When the person was last seen. The time of the request by default.
          title: Ended At
        description: When the person was last seen. The time of the request by default.
      - name: located
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            pattern: ^(-?[0-9]{1,5}(\.[0-9]{1,17})?,){13}-?[0-9]{1,5}(\.[0-9]{1,17})?$
          maxItems: 64
          description: 'For each photo, the face that a tracker has found: the x, y, width and height
            of its box,

            then x and y of the eyes, the nose and the corners of the mouth. No search is then made.'
          title: Located
        description: 'For each photo, the face that a tracker has found: the x, y, width and height of
          its box,

          then x and y of the eyes, the nose and the corners of the mouth. No search is then made.'
      - name: origins
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            pattern: ^(-?[0-9]{1,5}(\.[0-9]{1,17})?,){2}-?[0-9]{1,5}(\.[0-9]{1,17})?$
          maxItems: 64
          description: 'For each photo with a located face: the x and y of its corner in the camera''s
            frame,

            and how many of the frame''s pixels one of its own spans. They show how far the face has moved,

            and can only lower the liveness verdict.'
          title: Origins
        description: 'For each photo with a located face: the x and y of its corner in the camera''s frame,

          and how many of the frame''s pixels one of its own spans. They show how far the face has moved,

          and can only lower the liveness verdict.'
      - name: false_match_rate
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            exclusiveMaximum: 1
            exclusiveMinimum: 0
          - type: 'null'
          description: 'The chance that a stranger''s visit is ever named, however often it is improved.
            A rate above

            the gallery''s needs the scope `enroll`.'
          title: False Match Rate
        description: 'The chance that a stranger''s visit is ever named, however often it is improved.
          A rate above

          the gallery''s needs the scope `enroll`.'
      - name: liveness
        in: query
        required: false
        schema:
          type: boolean
          description: Name nobody when liveness is `unsure` either. A `spoof` is never named.
          default: false
          title: Liveness
        description: Name nobody when liveness is `unsure` either. A `spoof` is never named.
      responses:
        '200':
          description: The visit existed.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PostedVisit'
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PostedVisit'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict, space_changed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
                space_changed:
                  $ref: '#/components/examples/space_changed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, nothing_usable, mixed_people, rank_too_high
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                nothing_usable:
                  $ref: '#/components/examples/nothing_usable'
                mixed_people:
                  $ref: '#/components/examples/mixed_people'
                rank_too_high:
                  $ref: '#/components/examples/rank_too_high'
        '503':
          description: models_unavailable, database_unavailable, index_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                models_unavailable:
                  $ref: '#/components/examples/models_unavailable'
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                index_unavailable:
                  $ref: '#/components/examples/index_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - match
      x-whole-server: false
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JsonSet'
            example:
              vectors:
              - - 0.0
                - 0.8
                - 0.9
                - 0.1
                - -0.8
                - -1.0
                - -0.3
                - 0.7
                - 1.0
                - 0.4
                - -0.5
                - -1.0
                - -0.5
                - 0.4
                - 1.0
                - 0.7
                - -0.3
                - -1.0
                - -0.8
                - 0.1
                - 0.9
                - 0.8
                - -0.0
                - -0.8
                - -0.9
                - -0.1
                - 0.8
                - 1.0
                - 0.3
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.4
                - -1.0
                - -0.6
                - 0.3
                - 1.0
                - 0.7
                - -0.2
                - -0.9
                - -0.8
                - 0.0
                - 0.9
                - 0.9
                - 0.1
                - -0.8
                - -1.0
                - -0.3
                - 0.7
                - 1.0
                - 0.4
                - -0.6
                - -1.0
                - -0.5
                - 0.4
                - 1.0
                - 0.6
                - -0.3
                - -1.0
                - -0.7
                - 0.2
                - 0.9
                - 0.8
                - -0.0
                - -0.9
                - -0.9
                - -0.1
                - 0.8
                - 1.0
                - 0.3
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.4
                - -1.0
                - -0.6
                - 0.3
                - 1.0
                - 0.7
                - -0.2
                - -0.9
                - -0.8
                - 0.0
                - 0.9
                - 0.9
                - 0.1
                - -0.8
                - -0.9
                - -0.2
                - 0.7
                - 1.0
                - 0.4
                - -0.6
                - -1.0
                - -0.5
                - 0.5
                - 1.0
                - 0.6
                - -0.3
                - -1.0
                - -0.7
                - 0.2
                - 0.9
                - 0.8
                - -0.0
                - -0.9
                - -0.9
                - -0.1
                - 0.8
                - 0.9
                - 0.2
                - -0.7
                - -1.0
                - -0.4
                - 0.6
                - 1.0
                - 0.5
                - -0.5
                - -1.0
                - -0.6
                - 0.3
                - 1.0
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FormSet'
      security:
      - key: []
    get:
      tags:
      - visits
      summary: List Visits
      description: One page of a gallery's visits.
      operationId: list_visits
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: id
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            pattern: ^[A-Za-z0-9._-]{8,64}$
            examples:
            - 5d41402abc4b2a76
          maxItems: 1000
          description: Only these visits. Repeat it for each.
          title: Id
        description: Only these visits. Repeat it for each.
      - name: camera
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          title: Camera
      - name: subject
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          title: Subject
      - name: resembling
        in: query
        required: false
        schema:
          type: boolean
          description: 'With `subject`, also the visits that have it as `resembles`: those of a suspended
            subject,

            and prints.'
          default: false
          title: Resembling
        description: 'With `subject`, also the visits that have it as `resembles`: those of a suspended
          subject,

          and prints.'
      - name: decision
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - match
            - unknown
            - uncalibrated
            type: string
          - type: 'null'
          title: Decision
      - name: liveness
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - live
            - spoof
            - unsure
            type: string
          - type: 'null'
          title: Liveness
      - name: visitor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[A-Za-z0-9._-]{8,64}$
            examples:
            - 5d41402abc4b2a76
          - type: 'null'
          title: Visitor
      - name: since
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: Visits that started at this time or later.
          title: Since
        description: Visits that started at this time or later.
      - name: until
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: Visits that started before this time.
          title: Until
        description: Visits that started before this time.
      - name: after
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^-?[0-9]{1,18}_[0-9]{1,18}$
          - type: 'null'
          description: The last page's `next`.
          title: After
        description: The last page's `next`.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VisitPage'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - visits
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/visits/events:
    get:
      tags:
      - visits
      summary: Follow Visits
      description: 'Server-sent events named `visit`: each visit as it is recorded, and whenever it changes.


        An event''s id is the visit''s `revision`. To resume, send it as `Last-Event-ID` or `after`.


        Events named `camera.offline` and `camera.online` have a camera''s state and no id. Of the

        filters, only `camera` applies to them.'
      operationId: follow_visits
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: id
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            pattern: ^[A-Za-z0-9._-]{8,64}$
            examples:
            - 5d41402abc4b2a76
          maxItems: 1000
          description: Only these visits. Repeat it for each.
          title: Id
        description: Only these visits. Repeat it for each.
      - name: camera
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          title: Camera
      - name: subject
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          title: Subject
      - name: resembling
        in: query
        required: false
        schema:
          type: boolean
          description: 'With `subject`, also the visits that have it as `resembles`: those of a suspended
            subject,

            and prints.'
          default: false
          title: Resembling
        description: 'With `subject`, also the visits that have it as `resembles`: those of a suspended
          subject,

          and prints.'
      - name: decision
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - match
            - unknown
            - uncalibrated
            type: string
          - type: 'null'
          title: Decision
      - name: liveness
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - live
            - spoof
            - unsure
            type: string
          - type: 'null'
          title: Liveness
      - name: visitor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[A-Za-z0-9._-]{8,64}$
            examples:
            - 5d41402abc4b2a76
          - type: 'null'
          title: Visitor
      - name: since
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: Visits that started at this time or later.
          title: Since
        description: Visits that started at this time or later.
      - name: until
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: Visits that started before this time.
          title: Until
        description: Visits that started before this time.
      - name: after
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9007199254740992
            minimum: 0
          - type: 'null'
          description: The `revision` to continue from. By default the stream starts with the next change.
          title: After
        description: The `revision` to continue from. By default the stream starts with the next change.
      - name: last-event-id
        in: header
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9007199254740992
            minimum: 0
          - type: 'null'
          title: Last-Event-Id
      responses:
        '200':
          description: Successful Response
          content:
            text/event-stream:
              schema:
                type: string
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - visits
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/visits/cameras:
    get:
      tags:
      - visits
      summary: List Cameras
      description: The names of the cameras that have visits.
      operationId: list_cameras
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CameraList'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - visits
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/visits/{id}:
    get:
      tags:
      - visits
      summary: Read Visit
      description: One visit.
      operationId: read_visit
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: id
        in: path
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9._-]{8,64}$
          examples:
          - 5d41402abc4b2a76
          title: Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Visit'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - visits
      x-whole-server: false
      security:
      - key: []
    patch:
      tags:
      - visits
      summary: Name Visit
      description: 'Set, correct or remove a visit''s name. The key also needs the scope `enroll`.


        What the visit taught its old subject is withdrawn, and the visits that rested on that are

        decided again. No subject or visit is erased.'
      operationId: name_visit
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: id
        in: path
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9._-]{8,64}$
          examples:
          - 5d41402abc4b2a76
          title: Id
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
        description: 'Run the call and undo it. It fails as it would, or gives 202 with its `answer` and
          with `changes`: how many more or fewer `subjects`, `samples`, `faces`, `visits` and `visit_faces`
          the gallery would hold.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/VisitChange'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VisitNaming'
        '202':
          description: With `dry_run`, a JSON object of `answer` and `changes`.
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
        '412':
          description: precondition_failed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                precondition_failed:
                  $ref: '#/components/examples/precondition_failed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - visits
      x-whole-server: false
      security:
      - key: []
    delete:
      tags:
      - visits
      summary: Erase Visit
      description: Erase a visit and the samples that it taught. The key also needs the scope `enroll`.
      operationId: erase_visit
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: id
        in: path
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9._-]{8,64}$
          examples:
          - 5d41402abc4b2a76
          title: Id
      - name: force
        in: query
        required: false
        schema:
          type: boolean
          description: Erase it although it taught a suspended subject all of its samples.
          default: false
          title: Force
        description: Erase it although it taught a suspended subject all of its samples.
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
        description: 'Run the call and undo it. It fails as it would, or gives 202 with its `answer` and
          with `changes`: how many more or fewer `subjects`, `samples`, `faces`, `visits` and `visit_faces`
          the gallery would hold.'
      responses:
        '202':
          description: With `dry_run`, a JSON object of `answer` and `changes`.
        '204':
          description: Successful Response
          headers:
            Erasure-Receipt:
              description: Keep it, to check the erasure later.
              schema:
                type: string
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - visits
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/visits/{id}/face:
    get:
      tags:
      - visits
      summary: Read Visit Face
      description: The visit's best face, aligned.
      operationId: read_visit_face
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: id
        in: path
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9._-]{8,64}$
          examples:
          - 5d41402abc4b2a76
          title: Id
      responses:
        '200':
          description: Successful Response
          content:
            image/jpeg: {}
            application/octet-stream:
              schema:
                type: string
                format: binary
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - visits
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/visits/{id}/enroll:
    post:
      tags:
      - visits
      summary: Enroll From Visit
      description: 'Add the visit''s faces to a subject, and name the visit and those linked to it.


        The key also needs the scope `add`, or `enroll` to replace another name.'
      operationId: enroll_from_visit
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: id
        in: path
        required: true
        schema:
          type: string
          pattern: ^[A-Za-z0-9._-]{8,64}$
          examples:
          - 5d41402abc4b2a76
          title: Id
      - name: linked
        in: query
        required: false
        schema:
          type: boolean
          description: 'Also change the same visitor''s other visits. If false, or if a user has given
            one of those

            its name, this visit is unlinked from them.'
          default: true
          title: Linked
        description: 'Also change the same visitor''s other visits. If false, or if a user has given one
          of those

          its name, this visit is unlinked from them.'
      - name: withdraw
        in: query
        required: false
        schema:
          type: boolean
          description: Also correct the visits that would be listed in `taught_by`.
          default: false
          title: Withdraw
        description: Also correct the visits that would be listed in `taught_by`.
      - name: force
        in: query
        required: false
        schema:
          type: boolean
          description: 'Go ahead although the face is a suspended subject''s or, when enrolling, seems
            to be another

            person''s or a print.'
          default: false
          title: Force
        description: 'Go ahead although the face is a suspended subject''s or, when enrolling, seems to
          be another

          person''s or a print.'
      - name: revision
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9007199254740992
            minimum: 0
          - type: 'null'
          description: 'The visit''s `revision` as you saw it. If the visit has changed since and a user
            has set its

            name, the call is refused.'
          title: Revision
        description: 'The visit''s `revision` as you saw it. If the visit has changed since and a user
          has set its

          name, the call is refused.'
      - name: subject
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          description: A new or an enrolled subject. The visit's own by default.
          examples:
          - Ada
          title: Subject
        description: A new or an enrolled subject. The visit's own by default.
      - name: name_visits
        in: query
        required: false
        schema:
          type: boolean
          description: 'Also name the person''s unknown visits that are not linked to this one. It needs
            the scope

            `match`.'
          default: false
          title: Name Visits
        description: 'Also name the person''s unknown visits that are not linked to this one. It needs
          the scope

          `match`.'
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
        description: 'Run the call and undo it. It fails as it would, or gives 202 with its `answer` and
          with `changes`: how many more or fewer `subjects`, `samples`, `faces`, `visits` and `visit_faces`
          the gallery would hold.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VisitEnrollment'
        '202':
          description: With `dry_run`, a JSON object of `answer` and `changes`.
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
        '412':
          description: precondition_failed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                precondition_failed:
                  $ref: '#/components/examples/precondition_failed'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request, nothing_usable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
                nothing_usable:
                  $ref: '#/components/examples/nothing_usable'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - visits
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/visits/erase:
    post:
      tags:
      - visits
      summary: Erase Visits
      description: 'Erase many visits, such as those that a search has found, and the samples that they
        taught.


        The key also needs the scope `enroll`.'
      operationId: erase_visits
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
        description: 'Run the call and undo it. It fails as it would, or gives 202 with its `answer` and
          with `changes`: how many more or fewer `subjects`, `samples`, `faces`, `visits` and `visit_faces`
          the gallery would hold.'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/VisitErasure'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ErasureSummary'
        '202':
          description: With `dry_run`, a JSON object of `answer` and `changes`.
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - visits
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/cameras:
    get:
      tags:
      - visits
      summary: List Camera States
      description: Each camera that has been reported, and whether its pictures arrive.
      operationId: list_camera_states
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CameraStates'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - visits
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/cameras/{camera}:
    put:
      tags:
      - visits
      summary: Report Camera
      description: 'Say whether a camera gives pictures. Without a report for 20 seconds it is `offline`.


        A camera belongs to the key that reports it first, until that key is revoked.'
      operationId: report_camera
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: camera
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Camera
        example: front door
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CameraReport'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CameraState'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - match
      x-whole-server: false
      security:
      - key: []
    delete:
      tags:
      - visits
      summary: Forget Camera
      description: Take a camera off the list. Its visits stay. The key also needs the scope `enroll`.
      operationId: forget_camera
      parameters:
      - name: gallery
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Gallery
        example: example
      - name: camera
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Camera
        example: front door
      responses:
        '204':
          description: Successful Response
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - visits
      x-whole-server: false
      security:
      - key: []
  /v1/whoami:
    get:
      tags:
      - keys
      summary: Read Own Key
      description: The name, scopes and galleries of the key that made this request.
      operationId: read_own_key
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Identity'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - match
      - add
      - enroll
      - visits
      - export
      - admin
      x-whole-server: false
      security:
      - key: []
  /v1/keys:
    get:
      tags:
      - keys
      summary: List Keys
      description: All keys but the admin key of the settings, without their secrets.
      operationId: list_keys
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/KeyList'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - admin
      x-whole-server: true
      security:
      - key: []
    post:
      tags:
      - keys
      summary: Create Key
      description: Make a key. Its secret is in this answer, and nowhere else.
      operationId: create_key
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/KeyRequest'
            example:
              name: front door
              scopes:
              - match
              galleries:
              - example
        required: true
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewKey'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - admin
      x-whole-server: true
      security:
      - key: []
  /v1/keys/{id}:
    delete:
      tags:
      - keys
      summary: Revoke Key
      description: Revoke a key, at once and on all replicas.
      operationId: revoke_key
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Id
      responses:
        '204':
          description: Successful Response
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - admin
      x-whole-server: true
      security:
      - key: []
  /v1/audit:
    get:
      tags:
      - keys
      summary: Read Audit Trail
      description: Which key enrolled, changed, exported and erased what, and when.
      operationId: read_audit_trail
      parameters:
      - name: gallery
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          title: Gallery
      - name: subject
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 128
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          description: An enrolled subject of `gallery`.
          title: Subject
        description: An enrolled subject of `gallery`.
      - name: before
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9007199254740992
            minimum: 1
          - type: 'null'
          description: The last page's `next`.
          title: Before
        description: The last page's `next`.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuditPage'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - admin
      x-whole-server: true
      security:
      - key: []
  /v1/encryption:
    get:
      tags:
      - operations
      summary: Read Encryption
      description: Which keys the database needs, whether it holds plain text, and the latest conversion.
      operationId: read_encryption
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EncryptionInfo'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - admin
      x-whole-server: true
      security:
      - key: []
    post:
      tags:
      - operations
      summary: Start Encryption
      description: Start bringing all that is stored under the server's first key, and then poll this
        path.
      operationId: start_encryption
      responses:
        '202':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EncryptionInfo'
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '409':
          description: conflict
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                conflict:
                  $ref: '#/components/examples/conflict'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
        '507':
          description: storage_full
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                storage_full:
                  $ref: '#/components/examples/storage_full'
      x-scopes:
      - admin
      x-whole-server: true
      security:
      - key: []
  /metrics:
    get:
      tags:
      - operations
      summary: Read Metrics
      description: Request and stage times and the cameras' statuses, in Prometheus's text format.
      operationId: read_metrics
      responses:
        '200':
          description: Successful Response
          content:
            text/plain:
              schema:
                type: string
        '400':
          description: bad_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                bad_request:
                  $ref: '#/components/examples/bad_request'
        '401':
          description: unauthorized
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
        '403':
          description: forbidden
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                forbidden:
                  $ref: '#/components/examples/forbidden'
        '404':
          description: not_found
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '413':
          description: too_large
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '422':
          description: invalid_request
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_request:
                  $ref: '#/components/examples/invalid_request'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
      x-scopes:
      - admin
      x-whole-server: true
      security:
      - key: []
  /healthz:
    get:
      tags:
      - operations
      summary: Check Alive
      description: The process answers. Needs no key.
      operationId: check_alive
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
  /readyz:
    get:
      tags:
      - operations
      summary: Check Ready
      description: The queue has room and the database answers. Needs no key.
      operationId: check_ready
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        '503':
          description: database_unavailable, overloaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
                overloaded:
                  $ref: '#/components/examples/overloaded'
components:
  schemas:
    Appearance:
      properties:
        index:
          type: integer
          title: Index
          description: The position of the clip in the set.
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        start:
          type: number
          title: Start
        end:
          type: number
          title: End
          description: Seconds into the clip.
      type: object
      required:
      - index
      - name
      - start
      - end
      title: Appearance
      description: A stretch of a clip in which a person is in view.
    AuditEvent:
      properties:
        id:
          type: integer
          title: Id
        at:
          type: string
          format: date-time
          title: At
        action:
          type: string
          title: Action
        key_id:
          type: string
          title: Key Id
        key_name:
          type: string
          title: Key Name
        request_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Request Id
        gallery:
          anyOf:
          - type: string
          - type: 'null'
          title: Gallery
        subject_id:
          anyOf:
          - type: integer
          - type: 'null'
          title: Subject Id
          description: A number instead of a name, so that the trail names nobody after an erasure.
      type: object
      required:
      - id
      - at
      - action
      - key_id
      - key_name
      - request_id
      - gallery
      - subject_id
      title: AuditEvent
    AuditPage:
      properties:
        events:
          items:
            $ref: '#/components/schemas/AuditEvent'
          type: array
          title: Events
          description: Newest first.
        next:
          anyOf:
          - type: integer
          - type: 'null'
          title: Next
      type: object
      required:
      - events
      - next
      title: AuditPage
    BeforeAfter:
      properties:
        before:
          type: number
          maximum: 1.0
          minimum: 0.0
          title: Before
          description: On the images' own pixels, or on the face model's own vectors.
        after:
          type: number
          maximum: 1.0
          minimum: 0.0
          title: After
          description: On the mapper's features.
      type: object
      required:
      - before
      - after
      title: BeforeAfter
    CameraList:
      properties:
        cameras:
          items:
            type: string
          type: array
          title: Cameras
          description: The cameras that have visits.
      type: object
      required:
      - cameras
      title: CameraList
    CameraReport:
      properties:
        status:
          type: string
          enum:
          - online
          - offline
          title: Status
          examples:
          - online
        last_frame_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Last Frame At
          description: By default it stays as it was.
        reason:
          anyOf:
          - type: string
            maxLength: 300
            pattern: ^[^\x00-\x1f]*$
          - type: 'null'
          title: Reason
          description: Why it is offline.
          examples:
          - null
      additionalProperties: false
      type: object
      required:
      - status
      title: CameraReport
    CameraState:
      properties:
        camera:
          type: string
          title: Camera
        status:
          type: string
          enum:
          - online
          - offline
          title: Status
          description: '`online` only while pictures arrive and that is reported.'
        since:
          type: string
          format: date-time
          title: Since
          description: When it got this status.
        last_frame_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Last Frame At
          description: Null if it has never given a picture.
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why it is offline.
          examples:
          - null
      type: object
      required:
      - camera
      - status
      - since
      - last_frame_at
      - reason
      title: CameraState
    CameraStates:
      properties:
        cameras:
          items:
            $ref: '#/components/schemas/CameraState'
          type: array
          title: Cameras
      type: object
      required:
      - cameras
      title: CameraStates
    Candidate:
      properties:
        subject:
          type: string
          title: Subject
        angle:
          type: number
          title: Angle
          description: The minimal principal angle to the probe, in radians.
        threshold:
          anyOf:
          - type: number
          - type: 'null'
          title: Threshold
          description: 'The largest angle that counts as a match for this subject; null when uncalibrated.
            It is 0

            if the probe is near only to samples that are unconfirmed.'
        false_match_chance:
          anyOf:
          - type: number
          - type: 'null'
          title: False Match Chance
          description: The chance that an impostor would come this near to any subject; null when uncalibrated.
        metadata:
          additionalProperties: true
          type: object
          title: Metadata
          description: Empty for all but the subject who matched, unless the key has `enroll` or `export`.
      type: object
      required:
      - subject
      - angle
      - threshold
      - false_match_chance
      - metadata
      title: Candidate
    ChangeSummary:
      properties:
        changed:
          type: integer
          title: Changed
      type: object
      required:
      - changed
      title: ChangeSummary
    Comparison:
      properties:
        decision:
          type: string
          enum:
          - match
          - unknown
          - uncalibrated
          title: Decision
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why there is no match, in words.
          examples:
          - null
        cause:
          anyOf:
          - type: string
            enum:
            - empty_gallery
            - too_few_subjects
            - too_far
            - tie
            - poor_faces
            - not_aligned
            - suspended
            - unconfirmed
            - not_live
          - type: 'null'
          title: Cause
          description: Why there is no match, for programs.
          examples:
          - null
        false_match_chance:
          anyOf:
          - type: number
          - type: 'null'
          title: False Match Chance
          description: 'The chance that an impostor would come this near. In a ranking it is the named
            subject''s,

            or else the nearest one''s. Null when uncalibrated.'
        false_match_rate:
          anyOf:
          - type: number
          - type: 'null'
          title: False Match Rate
          description: 'The rate in force: a match has a chance at or under it. Null with `max_angle`.'
        angles:
          items:
            type: number
          type: array
          title: Angles
          description: All principal angles, smallest first.
        threshold:
          anyOf:
          - type: number
          - type: 'null'
          title: Threshold
        pictures:
          anyOf:
          - items:
              $ref: '#/components/schemas/PrincipalPair'
            type: array
          - type: 'null'
          title: Pictures
        inputs:
          $ref: '#/components/schemas/PairInputs'
      type: object
      required:
      - decision
      - angles
      - threshold
      - pictures
      - inputs
      title: Comparison
    Crowd:
      properties:
        people:
          items:
            $ref: '#/components/schemas/Person'
          type: array
          title: People
          description: In the order in which they first appear.
        inputs:
          items:
            $ref: '#/components/schemas/InputReport'
          type: array
          title: Inputs
      type: object
      required:
      - people
      - inputs
      title: Crowd
    DifferingSetting:
      properties:
        setting:
          type: string
          title: Setting
        export:
          title: Export
        gallery:
          title: Gallery
          description: The value that stays in force.
      type: object
      required:
      - setting
      - export
      - gallery
      title: DifferingSetting
    EncryptionInfo:
      properties:
        keys:
          items:
            type: string
          type: array
          title: Keys
          description: Those of the server that answered, in the order of FACESPAN_ENCRYPTION_KEY.
        needed_keys:
          items:
            type: string
          type: array
          title: Needed Keys
          description: Those that the database may hold values under. The others can be dropped.
        plain_text:
          type: boolean
          title: Plain Text
          description: Whether it may hold values that are not encrypted.
        status:
          anyOf:
          - type: string
            enum:
            - running
            - done
            - failed
          - type: 'null'
          title: Status
          description: That of the running or latest conversion. Null if there has been none.
        progress:
          type: number
          maximum: 1.0
          minimum: 0.0
          title: Progress
          default: 0
        error:
          anyOf:
          - type: string
          - type: 'null'
          title: Error
        advice:
          anyOf:
          - type: string
          - type: 'null'
          title: Advice
          description: What is left for the operator to do.
      type: object
      required:
      - keys
      - needed_keys
      - plain_text
      title: EncryptionInfo
      description: Keys are given by their ids, which tell nothing about them.
    Enrollment:
      properties:
        subject:
          type: string
          title: Subject
        samples:
          type: integer
          title: Samples
          description: How many the subject has now.
        rank:
          type: integer
          title: Rank
        quality:
          anyOf:
          - type: number
          - type: 'null'
          title: Quality
          description: 'That of the subject''s best sample: about 1 for a good photo. Null where it is
            not known.'
        suspended:
          type: boolean
          title: Suspended
          description: Enrolling does not end a suspension.
          default: false
        inputs:
          items:
            $ref: '#/components/schemas/InputReport'
          type: array
          title: Inputs
        duplicate_of:
          additionalProperties:
            type: string
          type: object
          title: Duplicate Of
          description: For each input that repeats an enrolled sample, by its index, the id of that sample.
        faces_attached:
          type: integer
          title: Faces Attached
          description: How many enrolled samples that had no kept face got one from a repeated photo.
          default: 0
        similar_names:
          items:
            type: string
          type: array
          title: Similar Names
          description: 'For a new subject, other subjects whose names differ only in case, spacing, accents
            or

            punctuation.'
        suspensions_overridden:
          items:
            type: string
          type: array
          title: Suspensions Overridden
          description: With `force`, the suspended subjects who no longer keep this one from being named.
        also_matches:
          items:
            $ref: '#/components/schemas/Candidate'
          type: array
          title: Also Matches
          description: Other subjects that seem to be this person. In `embedding`, for keys that may match.
        also_matches_failed:
          type: boolean
          title: Also Matches Failed
          description: The set is enrolled, but the search for `also_matches` could not be made.
          default: false
        visits_named:
          type: integer
          title: Visits Named
          description: With `name_visits`, how many unknown visits have the subject's name now.
          default: 0
      type: object
      required:
      - subject
      - samples
      - rank
      - inputs
      - also_matches
      title: Enrollment
    Erasure:
      properties:
        subjects:
          items:
            type: string
            maxLength: 128
            minLength: 1
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          type: array
          maxItems: 20000
          title: Subjects
          description: Those that do not exist are passed over.
          examples:
          - - Grace
        may_return:
          type: boolean
          title: May Return
          description: 'In an archive, let these names be added again, as for a file that is only gone.
            A suspended

            subject is then not erased. The default is `false`.'
          examples:
          - false
      additionalProperties: false
      type: object
      required:
      - subjects
      title: Erasure
    ErasureSummary:
      properties:
        erased:
          type: integer
          title: Erased
        receipt:
          anyOf:
          - type: string
          - type: 'null'
          title: Receipt
          description: Null if nobody was erased, or they may return.
      type: object
      required:
      - erased
      title: ErasureSummary
    ErrorRates:
      properties:
        false_match_rate:
          type: number
          title: False Match Rate
        verify:
          anyOf:
          - $ref: '#/components/schemas/OperatingPoint'
          - type: 'null'
          description: The rate counts single comparisons.
        identify:
          anyOf:
          - $ref: '#/components/schemas/OperatingPoint'
          - type: 'null'
          description: The rate counts searches of the gallery by someone who is not in it.
      type: object
      required:
      - false_match_rate
      - verify
      - identify
      title: ErrorRates
      description: Each point is null if the gallery has too few subjects to make decisions.
    Evaluation:
      properties:
        summary:
          type: string
          title: Summary
          description: The result in plain words.
        at_own_rate:
          anyOf:
          - $ref: '#/components/schemas/OwnRate'
          - type: 'null'
        groups:
          items:
            $ref: '#/components/schemas/GroupRates'
          type: array
          title: Groups
          description: With `group_by`, the errors at the gallery's own rate in each group, the largest
            first.
        needs:
          anyOf:
          - $ref: '#/components/schemas/Needs'
          - type: 'null'
          description: Null if the gallery is large enough.
        subjects:
          type: integer
          title: Subjects
          description: How many had photos enough for an enrolled set and a probe.
        examined:
          type: integer
          title: Examined
          description: 'How many were checked for duplicates and mislabels: all, unless the gallery is
            large.'
        enroll_size:
          type: integer
          title: Enroll Size
        probe_size:
          type: integer
          title: Probe Size
        draws:
          type: integer
          title: Draws
        match:
          anyOf:
          - $ref: '#/components/schemas/Spread'
          - type: 'null'
        non_match:
          anyOf:
          - $ref: '#/components/schemas/Spread'
          - type: 'null'
        overlaps:
          anyOf:
          - type: integer
          - type: 'null'
          title: Overlaps
          description: Match angles that reach the smallest non-match angle. 0 is perfect separation.
        rank1:
          anyOf:
          - type: number
          - type: 'null'
          title: Rank1
          description: The share of probes whose nearest subject is the right one.
        error_rates:
          items:
            $ref: '#/components/schemas/ErrorRates'
          type: array
          title: Error Rates
        duplicates:
          items:
            $ref: '#/components/schemas/SuspectedDuplicate'
          type: array
          title: Duplicates
          description: Nearest first, at most 100.
        mislabels:
          items:
            $ref: '#/components/schemas/SuspectedMislabel'
          type: array
          title: Mislabels
          description: Most suspect first, at most 100.
        plots:
          anyOf:
          - $ref: '#/components/schemas/Plots'
          - type: 'null'
      type: object
      required:
      - summary
      - subjects
      - examined
      - enroll_size
      - probe_size
      - draws
      - duplicates
      - mislabels
      title: Evaluation
      description: Where nobody has a second photo, `subjects` is 0 and only false matches are measured.
    Faces:
      properties:
        model:
          type: string
          title: Model
        faces:
          items:
            $ref: '#/components/schemas/FoundFace'
          type: array
          title: Faces
        inputs:
          items:
            $ref: '#/components/schemas/InputReport'
          type: array
          title: Inputs
      type: object
      required:
      - model
      - faces
      - inputs
      title: Faces
    Feature:
      properties:
        index:
          type: integer
          title: Index
          description: The input that the face came from.
        vector:
          items:
            type: number
          type: array
          title: Vector
          description: 'Of unit length. Do not send it to a gallery in `embedding`, which would map it
            again:

            `/v1/faces` gives the vectors for that.'
        nuisance:
          additionalProperties:
            anyOf:
            - type: number
            - type: string
          type: object
          title: Nuisance
          description: Each nuisance's estimated value or, for one that a face has or lacks, its probability.
        box:
          anyOf:
          - prefixItems:
            - &id001
              type: integer
            - type: integer
            - type: integer
            - type: integer
            type: array
            maxItems: 4
            minItems: 4
            items: *id001
          - type: 'null'
          title: Box
        time:
          anyOf:
          - type: number
          - type: 'null'
          title: Time
          description: Seconds into a clip.
      type: object
      required:
      - index
      - vector
      - nuisance
      title: Feature
    Features:
      properties:
        mapper:
          anyOf:
          - type: string
          - type: 'null'
          title: Mapper
          description: Null for the face model's own.
        model:
          anyOf:
          - type: string
          - type: 'null'
          title: Model
          description: Null for a mapper on pixels.
        features:
          items:
            $ref: '#/components/schemas/Feature'
          type: array
          title: Features
        inputs:
          items:
            $ref: '#/components/schemas/InputReport'
          type: array
          title: Inputs
      type: object
      required:
      - mapper
      - features
      - inputs
      title: Features
    FieldProblem:
      properties:
        name:
          description: The parameter or JSON field, such as `rank` or `left.vectors[0]`.
          title: Name
          type: string
        message:
          title: Message
          type: string
      required:
      - name
      - message
      title: FieldProblem
      type: object
    FoundFace:
      properties:
        index:
          type: integer
          title: Index
          description: The position of the input in the set.
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        box:
          anyOf:
          - prefixItems:
            - &id002
              type: integer
            - type: integer
            - type: integer
            - type: integer
            type: array
            maxItems: 4
            minItems: 4
            items: *id002
          - type: 'null'
          title: Box
        time:
          anyOf:
          - type: number
          - type: 'null'
          title: Time
          description: Seconds into a clip.
        crop:
          anyOf:
          - type: string
          - type: 'null'
          title: Crop
          description: With `crops=true`, the face as a JPEG in base64.
        landmarks:
          anyOf:
          - items:
              prefixItems:
              - &id003
                type: number
              - type: number
              type: array
              maxItems: 2
              minItems: 2
              items: *id003
            type: array
          - type: 'null'
          title: Landmarks
          description: The eyes, the nose and the corners of the mouth as (x, y), each pair from the left.
        quality:
          type: number
          title: Quality
          description: About 1 for a sharp, frontal face, and lower for a poor one.
        vector:
          items:
            type: number
          type: array
          title: Vector
          description: Of unit length.
        track:
          anyOf:
          - type: integer
          - type: 'null'
          title: Track
          description: Within one clip, the faces of one continuous appearance have the same number.
        start:
          anyOf:
          - type: number
          - type: 'null'
          title: Start
        end:
          anyOf:
          - type: number
          - type: 'null'
          title: End
          description: The seconds into the clip at which that appearance begins and ends.
      type: object
      required:
      - index
      - name
      - box
      - time
      - landmarks
      - quality
      - vector
      title: FoundFace
    GalleryInfo:
      properties:
        space:
          type: string
          enum:
          - embedding
          - pixels
          - invariant
          - vectors
          title: Space
          default: embedding
        model:
          anyOf:
          - type: string
            maxLength: 128
            minLength: 1
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          title: Model
          description: 'Only in `embedding`: the face model. Only a rebuild changes it.'
        crop:
          type: string
          enum:
          - detect
          - aligned
          title: Crop
          description: '`aligned` takes the whole image as the face.'
          default: detect
        rank:
          anyOf:
          - type: string
            enum:
            - auto
            - full
          - type: integer
            maximum: 4096.0
            minimum: 1.0
          title: Rank
          description: The default is `"auto"`.
          examples:
          - auto
        mirror:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Mirror
          description: Add each image's mirror. Only in `pixels`, where it is on by default.
        preprocess:
          anyOf:
          - type: string
            enum:
            - raw
            - tan_triggs
          - type: 'null'
          title: Preprocess
          description: Only in `pixels`; `raw` by default.
        mapper:
          anyOf:
          - type: string
            maxLength: 128
            minLength: 1
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          title: Mapper
          description: 'In `invariant`, a mapper on pixels: the built-in one by default. In `embedding`,
            a mapper on

            the model''s vectors, or null for the model''s own; there it can change later.'
        dimension:
          anyOf:
          - type: integer
            maximum: 4096.0
            minimum: 4.0
          - type: 'null'
          title: Dimension
          description: Needed in `vectors`; the other spaces know their own.
        false_match_rate:
          anyOf:
          - type: number
            exclusiveMaximum: 1.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: False Match Rate
          description: The default for this gallery's requests. Can change later.
        retention_days:
          anyOf:
          - type: number
            maximum: 36500.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Retention Days
          description: Erase a subject this long after its last enrollment. Can change later.
        keep_faces:
          type: boolean
          title: Keep Faces
          description: 'Keep each new sample''s aligned face, to look at and to rebuild the gallery with
            another

            model. Can change later; turning it off erases the faces.'
          default: false
        archive:
          type: boolean
          title: Archive
          description: 'Its subjects are appearances of people who never enrolled. It can be searched,
            but names

            nobody, and what is erased from it is not imported again. Can change later.'
          default: false
        liveness:
          type: boolean
          title: Liveness
          description: 'Name someone only if the probe passes the liveness check, and enroll no print.
            Can change

            later.'
          default: false
        visit_retention_days:
          type: number
          maximum: 36500.0
          exclusiveMinimum: 0.0
          title: Visit Retention Days
          description: Erase a visit this long after it was stored. Can change later.
          default: 7
        visit_face_retention_days:
          anyOf:
          - type: number
            maximum: 36500.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Visit Face Retention Days
          description: 'Erase a visit''s faces and vectors, and a stranger''s whole visit, this long after
            it was

            stored. The record of who came stays. Can change later.'
        gallery:
          type: string
          title: Gallery
        subjects:
          type: integer
          title: Subjects
        effective_false_match_rate:
          type: number
          title: Effective False Match Rate
          description: The rate that identify uses unless a request gives one.
        fingerprint:
          type: string
          title: Fingerprint
          description: Identifies the models and preprocessing that the samples were made with.
      type: object
      required:
      - gallery
      - subjects
      - effective_false_match_rate
      - fingerprint
      title: GalleryInfo
    GalleryList:
      properties:
        galleries:
          items:
            $ref: '#/components/schemas/GalleryInfo'
          type: array
          title: Galleries
      type: object
      required:
      - galleries
      title: GalleryList
    GallerySettings:
      properties:
        space:
          type: string
          enum:
          - embedding
          - pixels
          - invariant
          - vectors
          title: Space
          description: The default is `"embedding"`.
          examples:
          - embedding
        model:
          anyOf:
          - type: string
            maxLength: 128
            minLength: 1
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          title: Model
          description: 'Only in `embedding`: the face model. Only a rebuild changes it.'
        crop:
          type: string
          enum:
          - detect
          - aligned
          title: Crop
          description: '`aligned` takes the whole image as the face. The default is `"detect"`.'
          examples:
          - detect
        rank:
          anyOf:
          - type: string
            enum:
            - auto
            - full
          - type: integer
            maximum: 4096.0
            minimum: 1.0
          title: Rank
          description: The default is `"auto"`.
          examples:
          - auto
        mirror:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Mirror
          description: Add each image's mirror. Only in `pixels`, where it is on by default.
        preprocess:
          anyOf:
          - type: string
            enum:
            - raw
            - tan_triggs
          - type: 'null'
          title: Preprocess
          description: Only in `pixels`; `raw` by default.
        mapper:
          anyOf:
          - type: string
            maxLength: 128
            minLength: 1
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          title: Mapper
          description: 'In `invariant`, a mapper on pixels: the built-in one by default. In `embedding`,
            a mapper on

            the model''s vectors, or null for the model''s own; there it can change later.'
        dimension:
          anyOf:
          - type: integer
            maximum: 4096.0
            minimum: 4.0
          - type: 'null'
          title: Dimension
          description: Needed in `vectors`; the other spaces know their own.
        false_match_rate:
          anyOf:
          - type: number
            exclusiveMaximum: 1.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: False Match Rate
          description: The default for this gallery's requests. Can change later.
        retention_days:
          anyOf:
          - type: number
            maximum: 36500.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Retention Days
          description: Erase a subject this long after its last enrollment. Can change later.
        keep_faces:
          type: boolean
          title: Keep Faces
          description: 'Keep each new sample''s aligned face, to look at and to rebuild the gallery with
            another

            model. Can change later; turning it off erases the faces. The default is `false`.'
          examples:
          - false
        archive:
          type: boolean
          title: Archive
          description: 'Its subjects are appearances of people who never enrolled. It can be searched,
            but names

            nobody, and what is erased from it is not imported again. Can change later. The default is
            `false`.'
          examples:
          - false
        liveness:
          type: boolean
          title: Liveness
          description: 'Name someone only if the probe passes the liveness check, and enroll no print.
            Can change

            later. The default is `false`.'
          examples:
          - false
        visit_retention_days:
          type: number
          maximum: 36500.0
          exclusiveMinimum: 0.0
          title: Visit Retention Days
          description: Erase a visit this long after it was stored. Can change later. The default is `7`.
          examples:
          - 7
        visit_face_retention_days:
          anyOf:
          - type: number
            maximum: 36500.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Visit Face Retention Days
          description: 'Erase a visit''s faces and vectors, and a stranger''s whole visit, this long after
            it was

            stored. The record of who came stays. Can change later.'
      additionalProperties: false
      type: object
      title: GallerySettings
      examples:
      - crop: aligned
        space: pixels
    GroupRates:
      properties:
        identify:
          $ref: '#/components/schemas/OperatingPoint'
        verify:
          $ref: '#/components/schemas/OperatingPoint'
        value:
          anyOf:
          - type: string
          - type: 'null'
          title: Value
          description: Case and the spaces around it are ignored. Null for the subjects who have no value.
        subjects:
          type: integer
          title: Subjects
        too_small:
          type: boolean
          title: Too Small
          description: Whether the group has too few subjects for its rates to say much.
        over_rate:
          type: boolean
          title: Over Rate
          description: Whether a false match rate's whole interval lies above the stated rate.
      type: object
      required:
      - identify
      - verify
      - value
      - subjects
      - too_small
      - over_rate
      title: GroupRates
      description: A stranger of the group searches the whole gallery, but is verified only against it.
    Health:
      properties:
        status:
          type: string
          const: ok
          title: Status
          default: ok
      type: object
      title: Health
    Identification:
      properties:
        decision:
          type: string
          enum:
          - match
          - unknown
          - uncalibrated
          title: Decision
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why there is no match, in words.
          examples:
          - null
        cause:
          anyOf:
          - type: string
            enum:
            - empty_gallery
            - too_few_subjects
            - too_far
            - tie
            - poor_faces
            - not_aligned
            - suspended
            - unconfirmed
            - not_live
          - type: 'null'
          title: Cause
          description: Why there is no match, for programs.
          examples:
          - null
        false_match_chance:
          anyOf:
          - type: number
          - type: 'null'
          title: False Match Chance
          description: 'The chance that an impostor would come this near. In a ranking it is the named
            subject''s,

            or else the nearest one''s. Null when uncalibrated.'
        false_match_rate:
          anyOf:
          - type: number
          - type: 'null'
          title: False Match Rate
          description: 'The rate in force: a match has a chance at or under it. Null with `max_angle`.'
        subject:
          anyOf:
          - type: string
          - type: 'null'
          title: Subject
          description: The nearest candidate that is within its threshold, if the decision is `match`.
        tied:
          items:
            type: string
          type: array
          title: Tied
          description: The subjects that match about equally well, if that is why no one is named.
          examples:
          - []
        candidates:
          items:
            $ref: '#/components/schemas/Candidate'
          type: array
          title: Candidates
          description: Nearest first. The list always reaches as far as the named subject.
        liveness:
          anyOf:
          - $ref: '#/components/schemas/Liveness'
          - type: 'null'
        resembles:
          anyOf:
          - type: string
          - type: 'null'
          title: Resembles
          description: With the cause `not_live`, the subject who would otherwise have been named.
          examples:
          - null
        inputs:
          items:
            $ref: '#/components/schemas/InputReport'
          type: array
          title: Inputs
      type: object
      required:
      - decision
      - subject
      - candidates
      - inputs
      title: Identification
    Identity:
      properties:
        id:
          type: string
          title: Id
        name:
          type: string
          title: Name
        scopes:
          items:
            type: string
            enum:
            - match
            - add
            - enroll
            - visits
            - export
            - admin
          type: array
          title: Scopes
          description: 'All that it may do: `admin` includes every scope, and `enroll` includes `add`.'
        galleries:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          title: Galleries
          description: The only galleries that it can reach; all of them if null.
        expires_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Expires At
      type: object
      required:
      - id
      - name
      - scopes
      - galleries
      title: Identity
      description: The key that made the request.
    ImportSummary:
      properties:
        imported:
          type: integer
          title: Imported
          description: New and replaced subjects.
        replaced:
          type: integer
          title: Replaced
        skipped:
          type: integer
          title: Skipped
        kept_suspended:
          type: integer
          title: Kept Suspended
          description: Replaced subjects that stay suspended, although the import does not say so.
          default: 0
        kept_erased:
          type: integer
          title: Kept Erased
          description: Subjects that were left out because they had been erased.
          default: 0
        samples_kept_erased:
          type: integer
          title: Samples Kept Erased
          description: Erased samples that were left out of subjects that were imported.
          default: 0
        expired:
          type: integer
          title: Expired
          description: Subjects that were left out because their `expires_at` has passed.
          default: 0
        left_out:
          items:
            type: string
          type: array
          title: Left Out
          description: The names of the first 100 of the erased and the expired.
        brought_back:
          type: integer
          title: Brought Back
          default: 0
        faces_dropped:
          type: integer
          title: Faces Dropped
          description: 'Faces that were left out because the gallery does not have `keep_faces`. To add
            them, turn it

            on and import again with `skip`.'
          default: 0
        differing_settings:
          items:
            $ref: '#/components/schemas/DifferingSetting'
          type: array
          title: Differing Settings
          description: An import changes no setting of a gallery that exists. These differ from the export's.
      type: object
      required:
      - imported
      - replaced
      - skipped
      title: ImportSummary
    InputReport:
      properties:
        index:
          type: integer
          title: Index
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
          description: The file's name, if it came with one.
        status:
          type: string
          enum:
          - used
          - duplicate
          - no_face
          - unreadable
          - ambiguous_face
          - other_person
          - mixed_people
          title: Status
        detail:
          anyOf:
          - type: string
          - type: 'null'
          title: Detail
          description: Why the input was left out, and what part of a clip could not be read.
        box:
          anyOf:
          - prefixItems:
            - &id004
              type: integer
            - type: integer
            - type: integer
            - type: integer
            type: array
            maxItems: 4
            minItems: 4
            items: *id004
          - type: 'null'
          title: Box
          description: The chosen face as x, y, width and height, in pixels of the picture as it is shown.
        faces:
          type: integer
          title: Faces
          description: How many faces were found in a photo, or picked from a clip.
          default: 0
        times:
          items:
            type: number
          type: array
          title: Times
          description: The frames of a clip that were used, in seconds from its start.
        other_people:
          type: integer
          title: Other People
          description: How many people besides the chosen one this photo or clip clearly shows.
          default: 0
        group:
          anyOf:
          - type: integer
          - type: 'null'
          title: Group
          description: In a set that was refused as `mixed_people`, inputs of one person have the same
            number.
        crop:
          anyOf:
          - type: string
          - type: 'null'
          title: Crop
          description: With `crops=true`, the chosen face (of a clip, its best frame) as a JPEG in base64.
        others:
          items:
            $ref: '#/components/schemas/Sighting'
          type: array
          title: Others
          description: The best face of each person who is counted in `other_people`.
        samples:
          items:
            type: string
          type: array
          title: Samples
          description: The ids of the samples that were enrolled from this input.
      type: object
      required:
      - index
      - name
      - status
      title: InputReport
    JsonEnrollment:
      additionalProperties: false
      description: Either images or vectors, and optionally the subject's metadata.
      properties:
        images:
          anyOf:
          - items:
              type: string
            minItems: 1
            type: array
          - type: 'null'
          description: Images or clips in base64, with or without a `data:` prefix.
          title: Images
        vectors:
          anyOf:
          - items:
              items:
                type: number
              type: array
            minItems: 1
            type: array
          - type: 'null'
          title: Vectors
        sources:
          anyOf:
          - items:
              exclusiveMaximum: 2147483648
              minimum: 0
              type: integer
            type: array
          - type: 'null'
          description: 'A number for each image or vector. Those from one clip share a number, and together
            count

            as much as one photo.'
          title: Sources
        qualities:
          anyOf:
          - items:
              maximum: 10
              minimum: 0
              type: number
            type: array
          - type: 'null'
          description: 'For each vector, the `quality` that came with it from this server. Without it,
            vectors are

            held to the stricter thresholds of poor photos.'
          title: Qualities
        metadata:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          title: Metadata
      title: JsonEnrollment
      type: object
      not:
        $ref: '#/components/schemas/FormEnrollment'
    JsonPair:
      additionalProperties: false
      properties:
        left:
          $ref: '#/components/schemas/JsonSet'
        right:
          $ref: '#/components/schemas/JsonSet'
      required:
      - left
      - right
      title: JsonPair
      type: object
      not:
        $ref: '#/components/schemas/FormPair'
    JsonSet:
      additionalProperties: false
      description: Either images or vectors.
      properties:
        images:
          anyOf:
          - items:
              type: string
            minItems: 1
            type: array
          - type: 'null'
          description: Images or clips in base64, with or without a `data:` prefix.
          title: Images
        vectors:
          anyOf:
          - items:
              items:
                type: number
              type: array
            minItems: 1
            type: array
          - type: 'null'
          title: Vectors
        sources:
          anyOf:
          - items:
              exclusiveMaximum: 2147483648
              minimum: 0
              type: integer
            type: array
          - type: 'null'
          description: 'A number for each image or vector. Those from one clip share a number, and together
            count

            as much as one photo.'
          title: Sources
        qualities:
          anyOf:
          - items:
              maximum: 10
              minimum: 0
              type: number
            type: array
          - type: 'null'
          description: 'For each vector, the `quality` that came with it from this server. Without it,
            vectors are

            held to the stricter thresholds of poor photos.'
          title: Qualities
      title: JsonSet
      type: object
      not:
        $ref: '#/components/schemas/FormSet'
    KeyInfo:
      properties:
        id:
          type: string
          title: Id
        name:
          type: string
          title: Name
        scopes:
          items:
            type: string
            enum:
            - match
            - add
            - enroll
            - visits
            - export
            - admin
          type: array
          title: Scopes
        galleries:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          title: Galleries
        created_at:
          type: string
          format: date-time
          title: Created At
        expires_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Expires At
      type: object
      required:
      - id
      - name
      - scopes
      - galleries
      - created_at
      title: KeyInfo
    KeyList:
      properties:
        keys:
          items:
            $ref: '#/components/schemas/KeyInfo'
          type: array
          title: Keys
      type: object
      required:
      - keys
      title: KeyList
    KeyRequest:
      properties:
        name:
          type: string
          maxLength: 128
          minLength: 1
          title: Name
          description: Unicode text without '/' or control characters, and not '.' or '..'. The default
            is `"unnamed"`.
          examples:
          - front door
        scopes:
          items:
            type: string
            enum:
            - match
            - add
            - enroll
            - visits
            - export
            - admin
          type: array
          maxItems: 6
          minItems: 1
          title: Scopes
          examples:
          - - match
        galleries:
          anyOf:
          - items:
              type: string
              maxLength: 128
              minLength: 1
              description: Unicode text without '/' or control characters, and not '.' or '..'.
            type: array
            maxItems: 1000
            minItems: 1
          - type: 'null'
          title: Galleries
          description: The only galleries that the key can reach; all of them if null.
        expires_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Expires At
          description: When it stops working. That is at the latest when the key that makes it does.
      additionalProperties: false
      type: object
      required:
      - scopes
      title: KeyRequest
    Liveness:
      properties:
        verdict:
          type: string
          enum:
          - live
          - spoof
          - unsure
          title: Verdict
        score:
          anyOf:
          - type: number
          - type: 'null'
          title: Score
          description: 'The network''s median log-odds that a frame is live. The verdict also rests on
            what the frames

            show and how the face moves. Null if the set has no picture to judge, as with vectors.'
      type: object
      required:
      - verdict
      - score
      title: Liveness
    Lock:
      properties:
        subject:
          type: string
          title: Subject
        failures:
          type: integer
          title: Failures
          description: The sessions that were begun and have not passed, since the last one that did.
        locked:
          type: boolean
          title: Locked
          description: No session can begin until the lock is lifted.
        wait_until:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Wait Until
          description: No session can begin before this time.
      type: object
      required:
      - subject
      - failures
      - locked
      - wait_until
      title: Lock
    MapperInfo:
      properties:
        transform:
          type: string
          enum:
          - linear
          - rotation
          title: Transform
        invariance:
          type: string
          enum:
          - joint
          - sequential
          title: Invariance
        crop:
          type: string
          enum:
          - detect
          - aligned
          title: Crop
          description: How the training images were cropped.
        model:
          anyOf:
          - type: string
          - type: 'null'
          title: Model
          description: The face model whose vectors it maps. Null for a mapper on pixels.
        dimension:
          anyOf:
          - type: integer
          - type: 'null'
          title: Dimension
        nuisances:
          items:
            $ref: '#/components/schemas/NuisanceInfo'
          type: array
          title: Nuisances
        metrics:
          anyOf:
          - $ref: '#/components/schemas/Metrics'
          - type: 'null'
          description: Null until it is ready, and if there were too few people to hold any out.
        mapper:
          type: string
          title: Mapper
        status:
          type: string
          enum:
          - training
          - ready
          - failed
          title: Status
        progress:
          type: number
          maximum: 1.0
          minimum: 0.0
          title: Progress
        created_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Created At
          description: Null for the built-in mapper.
        error:
          anyOf:
          - type: string
          - type: 'null'
          title: Error
          description: Why training failed.
        digest:
          anyOf:
          - type: string
          - type: 'null'
          title: Digest
          description: The SHA-256 of the mapper's file, by which galleries pin it.
        skipped:
          type: integer
          title: Skipped
          description: How many files training left out.
          default: 0
        skipped_files:
          items:
            $ref: '#/components/schemas/SkippedFile'
          type: array
          title: Skipped Files
          description: The first few of them, with the reasons. They may name people, so only admins see
            them.
      type: object
      required:
      - transform
      - invariance
      - crop
      - mapper
      - status
      - progress
      title: MapperInfo
    MapperList:
      properties:
        mappers:
          items:
            $ref: '#/components/schemas/MapperInfo'
          type: array
          title: Mappers
      type: object
      required:
      - mappers
      title: MapperList
    Merge:
      properties:
        into:
          type: string
          maxLength: 128
          minLength: 1
          title: Into
          description: The subject that gets the samples and visits, and stays.
          examples:
          - Ada Lovelace
        into_etag:
          anyOf:
          - type: string
          - type: 'null'
          title: Into Etag
          description: What `If-Match` is for the subject that goes.
        force:
          type: boolean
          title: Force
          description: Merge subjects that seem to be different people. The default is `false`.
          examples:
          - false
      additionalProperties: false
      type: object
      required:
      - into
      title: Merge
    MetadataChanges:
      properties:
        metadata:
          additionalProperties:
            additionalProperties: true
            type: object
          propertyNames:
            maxLength: 128
            minLength: 1
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          type: object
          maxProperties: 1000
          title: Metadata
          description: By subject, the metadata that replaces its own. Those that do not exist are passed
            over.
          examples:
          - Grace:
              team: compilers
      additionalProperties: false
      type: object
      required:
      - metadata
      title: MetadataChanges
    Metrics:
      properties:
        discriminability:
          $ref: '#/components/schemas/BeforeAfter'
          description: 'D: the share of variance that lies between people, 0 to 1.'
        rank1:
          $ref: '#/components/schemas/BeforeAfter'
          description: The share of images named correctly with one image of each person enrolled, 0 to
            1.
        held_out_subjects:
          type: integer
          exclusiveMaximum: 2147483648.0
          minimum: 0.0
          title: Held Out Subjects
        subjects:
          type: integer
          exclusiveMaximum: 2147483648.0
          minimum: 0.0
          title: Subjects
        images:
          type: integer
          exclusiveMaximum: 2147483648.0
          minimum: 0.0
          title: Images
      type: object
      required:
      - discriminability
      - rank1
      - held_out_subjects
      - subjects
      - images
      title: Metrics
      description: Measured on people who were held out of the fit and of the choice of its settings.
    ModelInfo:
      properties:
        name:
          type: string
          title: Name
        default:
          type: boolean
          title: Default
          description: Whether a gallery gets this model unless it names another.
        dimension:
          type: integer
          title: Dimension
        licence:
          type: string
          title: Licence
        file:
          type: string
          title: File
        sha256:
          type: string
          title: Sha256
        fingerprint:
          type: string
          title: Fingerprint
          description: Two models with the same fingerprint give the same vectors.
        scores:
          additionalProperties: true
          type: object
          title: Scores
          description: What impostors and genuine pairs score, from the model's card. Its form may change.
        same_image_angle:
          type: number
          title: Same Image Angle
          description: Vectors closer than this, in radians, count as the same image.
      type: object
      required:
      - name
      - default
      - dimension
      - licence
      - file
      - sha256
      - fingerprint
      - scores
      - same_image_angle
      title: ModelInfo
    ModelList:
      properties:
        models:
          items:
            $ref: '#/components/schemas/ModelInfo'
          type: array
          title: Models
      type: object
      required:
      - models
      title: ModelList
    Names:
      properties:
        subjects:
          items:
            type: string
            maxLength: 128
            minLength: 1
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          type: array
          maxItems: 20000
          title: Subjects
          examples:
          - - Grace
      additionalProperties: false
      type: object
      required:
      - subjects
      title: Names
    Needs:
      properties:
        subjects:
          type: integer
          title: Subjects
        sources_each:
          type: integer
          title: Sources Each
          description: Photos or clips of each of those subjects.
      type: object
      required:
      - subjects
      - sources_each
      title: Needs
      description: What a gallery must have for its miss rate to be known within about ten points.
    NewKey:
      properties:
        id:
          type: string
          title: Id
        name:
          type: string
          title: Name
        scopes:
          items:
            type: string
            enum:
            - match
            - add
            - enroll
            - visits
            - export
            - admin
          type: array
          title: Scopes
        galleries:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          title: Galleries
        created_at:
          type: string
          format: date-time
          title: Created At
        expires_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Expires At
        key:
          type: string
          title: Key
          description: The secret. It is shown only this once.
      type: object
      required:
      - id
      - name
      - scopes
      - galleries
      - created_at
      - key
      title: NewKey
    NewSession:
      properties:
        id:
          type: string
          title: Id
          description: For the backend to keep, and to read the result with.
        token:
          type: string
          title: Token
          description: For the browser. It is shown only this once.
        url:
          type: string
          title: Url
          description: The page that opens the camera. It holds the token.
        expires_at:
          type: string
          format: date-time
          title: Expires At
      type: object
      required:
      - id
      - token
      - url
      - expires_at
      title: NewSession
    NuisanceInfo:
      properties:
        name:
          type: string
          title: Name
        kind:
          type: string
          enum:
          - continuous
          - discrete
          title: Kind
        values:
          title: Values
          description: The centres of the bins, or the labels.
          type: array
          items:
            anyOf:
            - type: number
            - type: string
      type: object
      required:
      - name
      - kind
      - values
      title: NuisanceInfo
    OperatingPoint:
      properties:
        false_match_rate:
          type: number
          title: False Match Rate
        threshold:
          type: number
          title: Threshold
          description: The median threshold of the stored subjects, in radians. Each pair has its own.
        miss_rate:
          anyOf:
          - type: number
          - type: 'null'
          title: Miss Rate
        misses:
          anyOf:
          - $ref: '#/components/schemas/Share'
          - type: 'null'
          description: 'Probes of a subject that did not get that subject''s name. Null if nobody has
            a second photo

            to give a probe.'
        false_matches:
          $ref: '#/components/schemas/Share'
          description: Tries by a stranger that ended in a match.
      type: object
      required:
      - false_match_rate
      - threshold
      - miss_rate
      - misses
      - false_matches
      title: OperatingPoint
      description: What the server's own decisions come to at one false match rate.
    OwnRate:
      properties:
        identify:
          $ref: '#/components/schemas/OperatingPoint'
        verify:
          $ref: '#/components/schemas/OperatingPoint'
      type: object
      required:
      - identify
      - verify
      title: OwnRate
      description: The errors of requests that do not state a false match rate.
    PairInputs:
      properties:
        left:
          items:
            $ref: '#/components/schemas/InputReport'
          type: array
          title: Left
        right:
          items:
            $ref: '#/components/schemas/InputReport'
          type: array
          title: Right
      type: object
      required:
      - left
      - right
      title: PairInputs
    Person:
      properties:
        decision:
          type: string
          enum:
          - match
          - unknown
          - uncalibrated
          title: Decision
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why there is no match, in words.
          examples:
          - null
        cause:
          anyOf:
          - type: string
            enum:
            - empty_gallery
            - too_few_subjects
            - too_far
            - tie
            - poor_faces
            - not_aligned
            - suspended
            - unconfirmed
            - not_live
          - type: 'null'
          title: Cause
          description: Why there is no match, for programs.
          examples:
          - null
        false_match_chance:
          anyOf:
          - type: number
          - type: 'null'
          title: False Match Chance
          description: 'The chance that an impostor would come this near. In a ranking it is the named
            subject''s,

            or else the nearest one''s. Null when uncalibrated.'
        false_match_rate:
          anyOf:
          - type: number
          - type: 'null'
          title: False Match Rate
          description: 'The rate in force: a match has a chance at or under it. Null with `max_angle`.'
        subject:
          anyOf:
          - type: string
          - type: 'null'
          title: Subject
          description: The nearest candidate that is within its threshold, if the decision is `match`.
        tied:
          items:
            type: string
          type: array
          title: Tied
          description: The subjects that match about equally well, if that is why no one is named.
          examples:
          - []
        candidates:
          items:
            $ref: '#/components/schemas/Candidate'
          type: array
          title: Candidates
          description: Nearest first. The list always reaches as far as the named subject.
        liveness:
          anyOf:
          - $ref: '#/components/schemas/Liveness'
          - type: 'null'
        resembles:
          anyOf:
          - type: string
          - type: 'null'
          title: Resembles
          description: With the cause `not_live`, the subject who would otherwise have been named.
          examples:
          - null
        sightings:
          items:
            $ref: '#/components/schemas/Sighting'
          type: array
          title: Sightings
        appearances:
          items:
            $ref: '#/components/schemas/Appearance'
          type: array
          title: Appearances
      type: object
      required:
      - decision
      - subject
      - candidates
      - sightings
      title: Person
    Plots:
      properties:
        box:
          type: string
          title: Box
        det:
          type: string
          title: Det
      type: object
      required:
      - box
      - det
      title: Plots
      description: SVG documents.
    PostedVisit:
      properties:
        id:
          type: string
          title: Id
        camera:
          type: string
          title: Camera
        subject:
          anyOf:
          - type: string
          - type: 'null'
          title: Subject
          description: Null unless the decision is `match`.
        decision:
          type: string
          enum:
          - match
          - unknown
          - uncalibrated
          title: Decision
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why there is no match, in words.
          examples:
          - null
        cause:
          anyOf:
          - type: string
            enum:
            - empty_gallery
            - too_few_subjects
            - too_far
            - tie
            - poor_faces
            - not_aligned
            - suspended
            - unconfirmed
            - not_live
          - type: 'null'
          title: Cause
          description: Why there is no match, for programs. Null if a user removed the name.
          examples:
          - null
        resembles:
          anyOf:
          - type: string
          - type: 'null'
          title: Resembles
          description: With the cause `suspended` or `not_live`, the subject whose face it is.
          examples:
          - null
        metadata:
          additionalProperties: true
          type: object
          title: Metadata
          description: Today's metadata of the named subject, or of the suspended one.
        named_by_user:
          type: boolean
          title: Named By User
          description: Whether a user set or removed the name. Later sets then leave it as it is.
        visitor:
          type: string
          title: Visitor
          description: Unknown visits that show one person have the same value, which stays once they
            are named.
        liveness:
          $ref: '#/components/schemas/Liveness'
        candidates:
          items:
            $ref: '#/components/schemas/VisitCandidate'
          type: array
          title: Candidates
        started_at:
          type: string
          format: date-time
          title: Started At
        ended_at:
          type: string
          format: date-time
          title: Ended At
          description: When the person was last seen.
        ongoing:
          type: boolean
          title: Ongoing
        has_face:
          type: boolean
          title: Has Face
          description: False if the set was vectors, and once its faces have expired.
        revision:
          type: integer
          title: Revision
          description: Grows with every change to a visit of the gallery. It is the id of the event.
        inputs:
          items:
            $ref: '#/components/schemas/InputReport'
          type: array
          title: Inputs
          description: Empty if the visit had ended already, since it is then left as it is.
      type: object
      required:
      - id
      - camera
      - subject
      - decision
      - reason
      - named_by_user
      - visitor
      - liveness
      - candidates
      - started_at
      - ended_at
      - ongoing
      - has_face
      - revision
      - inputs
      title: PostedVisit
    PrincipalPair:
      properties:
        angle:
          type: number
          title: Angle
        left:
          type: string
          title: Left
        right:
          type: string
          title: Right
      type: object
      required:
      - angle
      - left
      - right
      title: PrincipalPair
      description: The two mixtures of images that lie closest, as PNGs in base64.
    Problem:
      additionalProperties: true
      description: An error, after RFC 9457.
      properties:
        type:
          default: about:blank
          title: Type
          type: string
        title:
          title: Title
          type: string
        status:
          title: Status
          type: integer
        code:
          description: The kind of error. It is stable, so programs can test it.
          title: Code
          type: string
        cause:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A finer code, given where a program may need to react. It is stable too.
          title: Cause
          examples:
          - null
        message:
          default: ''
          description: What went wrong, in words that suit any interface.
          title: Message
          type: string
        detail:
          description: The message, followed by advice for callers of the HTTP API.
          title: Detail
          type: string
        fields:
          anyOf:
          - items:
              $ref: '#/components/schemas/FieldProblem'
            type: array
          - type: 'null'
          default: null
          description: The values that were not valid.
          title: Fields
      required:
      - title
      - status
      - code
      - detail
      title: Problem
      type: object
    Prompt:
      properties:
        step:
          anyOf:
          - type: string
            enum:
            - front
            - left
            - right
          - type: 'null'
          title: Step
          description: 'Where the person should look; left and right are their own. Null once the session
            has passed

            or failed.'
        hint:
          anyOf:
          - type: string
            enum:
            - no_face
            - several_faces
            - too_dark
            - too_far
            - too_close
            - off_centre
            - face_camera
            - turn_further
            - other_way
            - slower
          - type: 'null'
          title: Hint
      type: object
      required:
      - step
      - hint
      title: Prompt
      description: All that the browser learns.
    RebuildInfo:
      properties:
        gallery:
          type: string
          title: Gallery
        model:
          type: string
          title: Model
        status:
          type: string
          enum:
          - running
          - done
          - failed
          title: Status
        progress:
          type: number
          maximum: 1.0
          minimum: 0.0
          title: Progress
        created_at:
          type: string
          format: date-time
          title: Created At
        error:
          anyOf:
          - type: string
          - type: 'null'
          title: Error
          description: Why it failed. The gallery then still has its old model and all of its samples.
        drops_mapper:
          anyOf:
          - type: string
          - type: 'null'
          title: Drops Mapper
          description: 'While it runs: the gallery''s mapper, if that is for the old model and ends with
            it.'
      type: object
      required:
      - gallery
      - model
      - status
      - progress
      - created_at
      title: RebuildInfo
    RebuildRequest:
      properties:
        model:
          type: string
          maxLength: 128
          minLength: 1
          title: Model
          description: The embedding model to move the gallery to.
      additionalProperties: false
      type: object
      required:
      - model
      title: RebuildRequest
    Receipt:
      properties:
        receipt:
          type: string
          title: Receipt
        erased_at:
          type: string
          format: date-time
          title: Erased At
        subjects:
          type: integer
          title: Subjects
        samples:
          type: integer
          title: Samples
        visits:
          type: integer
          title: Visits
        in_force:
          type: boolean
          title: In Force
          description: Imports and restored databases obey it. False once an admin has brought any of
            it back.
        copies:
          type: integer
          title: Copies
          description: How many subjects on this server hold some of it now, such as a copy in another
            gallery.
      type: object
      required:
      - receipt
      - erased_at
      - subjects
      - samples
      - visits
      - in_force
      - copies
      title: Receipt
    SampleInfo:
      properties:
        id:
          type: string
          title: Id
        source:
          type: integer
          title: Source
          description: Samples from one clip have the same source.
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
          description: The name of its file.
        added_at:
          type: string
          format: date-time
          title: Added At
        quality:
          anyOf:
          - type: number
          - type: 'null'
          title: Quality
          description: About 1 for a good photo, and less for a poor one. Null where it is not known.
        time:
          anyOf:
          - type: number
          - type: 'null'
          title: Time
          description: Seconds into its clip.
        agreement:
          anyOf:
          - type: number
          - type: 'null'
          title: Agreement
          description: Its cosine to the subject's samples from other sources. Null if there are none.
        doubtful:
          type: boolean
          title: Doubtful
          description: Whether it seems to show another person than the other samples.
        has_face:
          type: boolean
          title: Has Face
          description: Whether its face is kept.
        visit:
          anyOf:
          - type: string
          - type: 'null'
          title: Visit
          description: The visit that it was learned from, for as long as that is stored.
        unconfirmed:
          type: boolean
          title: Unconfirmed
          description: 'A key without the scope `enroll` added it. Such samples cannot get anyone named
            who does not

            match the others. Enrolling the same photo with that scope confirms it.'
          default: false
      type: object
      required:
      - id
      - source
      - name
      - added_at
      - quality
      - time
      - agreement
      - doubtful
      - has_face
      title: SampleInfo
    SampleMove:
      properties:
        to:
          type: string
          maxLength: 128
          minLength: 1
          title: To
          description: The subject that gets the sample. It is created if need be.
          examples:
          - Grace
        force:
          type: boolean
          title: Force
          description: Move a sample that seems to show another person than that subject, or a suspended
            one. The default is `false`.
          examples:
          - false
      additionalProperties: false
      type: object
      required:
      - to
      title: SampleMove
    SearchResult:
      properties:
        truncated:
          type: boolean
          title: Truncated
          description: More may match than `limit` lets this answer list.
        withheld:
          type: integer
          title: Withheld
          description: Matches that are left out, since they would name a suspended person.
        searched:
          type: integer
          title: Searched
        false_match_rate:
          type: number
          title: False Match Rate
        inputs:
          items:
            $ref: '#/components/schemas/InputReport'
          type: array
          title: Inputs
        matches:
          items:
            $ref: '#/components/schemas/SubjectMatch'
          type: array
          title: Matches
          description: Those that the probe itself matches come first, the surest of them first.
        possible:
          items:
            $ref: '#/components/schemas/SubjectMatch'
          type: array
          title: Possible
          description: A few that come near, for a person to look through. Some will be strangers.
      type: object
      required:
      - truncated
      - withheld
      - searched
      - false_match_rate
      - inputs
      - matches
      - possible
      title: SearchResult
    SessionInfo:
      properties:
        id:
          type: string
          title: Id
        subject:
          anyOf:
          - type: string
          - type: 'null'
          title: Subject
          description: The subject's name as it is now. Null if the session was to create one, and did
            not.
        purpose:
          type: string
          enum:
          - verify
          - enroll
          title: Purpose
        status:
          type: string
          enum:
          - open
          - passed
          - failed
          - expired
          title: Status
        cause:
          anyOf:
          - type: string
          - type: 'null'
          title: Cause
          description: Why it failed, for programs.
          examples:
          - null
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why it failed, in words. It is not meant for the person at the camera.
          examples:
          - null
        created_at:
          type: string
          format: date-time
          title: Created At
        expires_at:
          type: string
          format: date-time
          title: Expires At
        ended_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Ended At
          description: When it passed or failed.
      type: object
      required:
      - id
      - subject
      - purpose
      - status
      - cause
      - reason
      - created_at
      - expires_at
      - ended_at
      title: SessionInfo
    SessionRequest:
      properties:
        subject:
          type: string
          maxLength: 128
          minLength: 1
          title: Subject
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          examples:
          - Ada
        purpose:
          type: string
          enum:
          - verify
          - enroll
          title: Purpose
          description: '`verify` needs the scope `match`, and `enroll` needs `add`.'
          examples:
          - enroll
      additionalProperties: false
      type: object
      required:
      - subject
      - purpose
      title: SessionRequest
    Share:
      properties:
        count:
          type: integer
          title: Count
        trials:
          type: integer
          title: Trials
        rate:
          type: number
          title: Rate
        low:
          type: number
          title: Low
        high:
          type: number
          title: High
          description: The rate's 95% interval. It counts people, since tries of one person are not independent.
      type: object
      required:
      - count
      - trials
      - rate
      - low
      - high
      title: Share
    Sighting:
      properties:
        index:
          type: integer
          title: Index
          description: The position of the input in the set.
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        box:
          anyOf:
          - prefixItems:
            - &id005
              type: integer
            - type: integer
            - type: integer
            - type: integer
            type: array
            maxItems: 4
            minItems: 4
            items: *id005
          - type: 'null'
          title: Box
        time:
          anyOf:
          - type: number
          - type: 'null'
          title: Time
          description: Seconds into a clip.
        crop:
          anyOf:
          - type: string
          - type: 'null'
          title: Crop
          description: With `crops=true`, the face as a JPEG in base64.
      type: object
      required:
      - index
      - name
      - box
      - time
      title: Sighting
      description: One face in a photo, or in a frame of a clip.
    SkippedFile:
      properties:
        name:
          type: string
          title: Name
        reason:
          type: string
          title: Reason
          examples:
          - null
      type: object
      required:
      - name
      - reason
      title: SkippedFile
    Spread:
      properties:
        count:
          type: integer
          title: Count
        minimum:
          type: number
          title: Minimum
        lower_quartile:
          type: number
          title: Lower Quartile
        median:
          type: number
          title: Median
        upper_quartile:
          type: number
          title: Upper Quartile
        maximum:
          type: number
          title: Maximum
      type: object
      required:
      - count
      - minimum
      - lower_quartile
      - median
      - upper_quartile
      - maximum
      title: Spread
      description: Minimal angles in radians.
    SubjectChange:
      properties:
        subject:
          anyOf:
          - type: string
            maxLength: 128
            minLength: 1
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          title: Subject
          description: A new name.
          examples:
          - Ada
        metadata:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          title: Metadata
          description: Replaces the subject's metadata.
          examples:
          - team: analysis
        suspended:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Suspended
          description: Stop naming the subject without erasing it, or start again.
          examples:
          - false
        expires_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Expires At
          description: When the subject is erased. Null removes the expiry.
          examples:
          - '2099-05-17T22:00:00Z'
      additionalProperties: false
      type: object
      title: SubjectChange
    SubjectInfo:
      properties:
        subject:
          type: string
          title: Subject
        samples:
          type: integer
          title: Samples
        rank:
          type: integer
          title: Rank
        metadata:
          additionalProperties: true
          type: object
          title: Metadata
        enrolled_at:
          type: string
          format: date-time
          title: Enrolled At
          description: When samples were last added.
        suspended:
          type: boolean
          title: Suspended
          description: A suspended subject keeps its samples, but is never named.
        expires_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Expires At
          description: When the subject is erased.
        portrait:
          anyOf:
          - type: string
          - type: 'null'
          title: Portrait
          description: The id of a sample whose kept face can stand for the subject.
        etag:
          type: string
          title: Etag
          description: Send it as `If-Match` to change the subject only if nobody else has changed it
            since.
        sample_details:
          items:
            $ref: '#/components/schemas/SampleInfo'
          type: array
          title: Sample Details
        similar_names:
          items:
            type: string
          type: array
          title: Similar Names
          description: Other subjects whose names differ only in case, spacing, accents or punctuation.
      type: object
      required:
      - subject
      - samples
      - rank
      - metadata
      - enrolled_at
      - suspended
      - portrait
      - etag
      - sample_details
      title: SubjectInfo
    SubjectMatch:
      properties:
        angle:
          type: number
          title: Angle
          description: The minimal principal angle to the probe, or to the probe with its sure matches
            added.
        false_match_chance:
          type: number
          title: False Match Chance
          description: The chance that a stranger would come this near anywhere in the search. 0 if confirmed.
        confirmed:
          type: boolean
          title: Confirmed
        crop:
          anyOf:
          - type: string
          - type: 'null'
          title: Crop
          description: With `crops=true`, its kept face as a JPEG in base64.
        subject:
          type: string
          title: Subject
        metadata:
          additionalProperties: true
          type: object
          title: Metadata
        portrait:
          anyOf:
          - type: string
          - type: 'null'
          title: Portrait
          description: The id of a sample whose kept face can stand for the subject.
      type: object
      required:
      - angle
      - false_match_chance
      - confirmed
      - subject
      - metadata
      - portrait
      title: SubjectMatch
    SubjectPage:
      properties:
        subjects:
          items:
            $ref: '#/components/schemas/SubjectSummary'
          type: array
          title: Subjects
        next:
          anyOf:
          - type: integer
          - type: 'null'
          title: Next
        total:
          anyOf:
          - type: integer
          - type: 'null'
          title: Total
          description: How many subjects there are on all pages. Null with `total=false`.
      type: object
      required:
      - subjects
      - next
      - total
      title: SubjectPage
    SubjectSummary:
      properties:
        subject:
          type: string
          title: Subject
        samples:
          type: integer
          title: Samples
        rank:
          type: integer
          title: Rank
        metadata:
          additionalProperties: true
          type: object
          title: Metadata
        enrolled_at:
          type: string
          format: date-time
          title: Enrolled At
          description: When samples were last added.
        suspended:
          type: boolean
          title: Suspended
          description: A suspended subject keeps its samples, but is never named.
        expires_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Expires At
          description: When the subject is erased.
        portrait:
          anyOf:
          - type: string
          - type: 'null'
          title: Portrait
          description: The id of a sample whose kept face can stand for the subject.
        etag:
          type: string
          title: Etag
          description: Send it as `If-Match` to change the subject only if nobody else has changed it
            since.
      type: object
      required:
      - subject
      - samples
      - rank
      - metadata
      - enrolled_at
      - suspended
      - portrait
      - etag
      title: SubjectSummary
    SuspectedDuplicate:
      properties:
        subjects:
          prefixItems:
          - &id006
            type: string
          - type: string
          type: array
          maxItems: 2
          minItems: 2
          title: Subjects
          items: *id006
        angle:
          type: number
          title: Angle
      type: object
      required:
      - subjects
      - angle
      title: SuspectedDuplicate
    SuspectedMislabel:
      properties:
        subject:
          type: string
          title: Subject
        sample:
          type: string
          title: Sample
          description: Its id, by which it can be removed.
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
          description: Of the file that it came from.
        angle:
          type: number
          title: Angle
          description: To the subject's other samples.
        resembles:
          anyOf:
          - type: string
          - type: 'null'
          title: Resembles
          description: The subject that it seems to show instead.
          examples:
          - null
      type: object
      required:
      - subject
      - sample
      - name
      - angle
      - resembles
      title: SuspectedMislabel
    Verification:
      properties:
        decision:
          type: string
          enum:
          - match
          - unknown
          - uncalibrated
          title: Decision
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why there is no match, in words.
          examples:
          - null
        cause:
          anyOf:
          - type: string
            enum:
            - empty_gallery
            - too_few_subjects
            - too_far
            - tie
            - poor_faces
            - not_aligned
            - suspended
            - unconfirmed
            - not_live
          - type: 'null'
          title: Cause
          description: Why there is no match, for programs.
          examples:
          - null
        false_match_chance:
          anyOf:
          - type: number
          - type: 'null'
          title: False Match Chance
          description: 'The chance that an impostor would come this near. In a ranking it is the named
            subject''s,

            or else the nearest one''s. Null when uncalibrated.'
        false_match_rate:
          anyOf:
          - type: number
          - type: 'null'
          title: False Match Rate
          description: 'The rate in force: a match has a chance at or under it. Null with `max_angle`.'
        angle:
          type: number
          title: Angle
        threshold:
          anyOf:
          - type: number
          - type: 'null'
          title: Threshold
        liveness:
          anyOf:
          - $ref: '#/components/schemas/Liveness'
          - type: 'null'
        inputs:
          items:
            $ref: '#/components/schemas/InputReport'
          type: array
          title: Inputs
      type: object
      required:
      - decision
      - angle
      - threshold
      - inputs
      title: Verification
    Visit:
      properties:
        id:
          type: string
          title: Id
        camera:
          type: string
          title: Camera
        subject:
          anyOf:
          - type: string
          - type: 'null'
          title: Subject
          description: Null unless the decision is `match`.
        decision:
          type: string
          enum:
          - match
          - unknown
          - uncalibrated
          title: Decision
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why there is no match, in words.
          examples:
          - null
        cause:
          anyOf:
          - type: string
            enum:
            - empty_gallery
            - too_few_subjects
            - too_far
            - tie
            - poor_faces
            - not_aligned
            - suspended
            - unconfirmed
            - not_live
          - type: 'null'
          title: Cause
          description: Why there is no match, for programs. Null if a user removed the name.
          examples:
          - null
        resembles:
          anyOf:
          - type: string
          - type: 'null'
          title: Resembles
          description: With the cause `suspended` or `not_live`, the subject whose face it is.
          examples:
          - null
        metadata:
          additionalProperties: true
          type: object
          title: Metadata
          description: Today's metadata of the named subject, or of the suspended one.
        named_by_user:
          type: boolean
          title: Named By User
          description: Whether a user set or removed the name. Later sets then leave it as it is.
        visitor:
          type: string
          title: Visitor
          description: Unknown visits that show one person have the same value, which stays once they
            are named.
        liveness:
          $ref: '#/components/schemas/Liveness'
        candidates:
          items:
            $ref: '#/components/schemas/VisitCandidate'
          type: array
          title: Candidates
        started_at:
          type: string
          format: date-time
          title: Started At
        ended_at:
          type: string
          format: date-time
          title: Ended At
          description: When the person was last seen.
        ongoing:
          type: boolean
          title: Ongoing
        has_face:
          type: boolean
          title: Has Face
          description: False if the set was vectors, and once its faces have expired.
        revision:
          type: integer
          title: Revision
          description: Grows with every change to a visit of the gallery. It is the id of the event.
      type: object
      required:
      - id
      - camera
      - subject
      - decision
      - reason
      - named_by_user
      - visitor
      - liveness
      - candidates
      - started_at
      - ended_at
      - ongoing
      - has_face
      - revision
      title: Visit
    VisitCandidate:
      properties:
        subject:
          type: string
          title: Subject
        angle:
          type: number
          title: Angle
        false_match_chance:
          anyOf:
          - type: number
          - type: 'null'
          title: False Match Chance
      type: object
      required:
      - subject
      - angle
      - false_match_chance
      title: VisitCandidate
    VisitChange:
      properties:
        linked:
          type: boolean
          title: Linked
          description: 'Also change the same visitor''s other visits. If false, or if a user has given
            one of those

            its name, this visit is unlinked from them. The default is `true`.'
          examples:
          - true
        withdraw:
          type: boolean
          title: Withdraw
          description: Also correct the visits that would be listed in `taught_by`. The default is `false`.
          examples:
          - false
        force:
          type: boolean
          title: Force
          description: 'Go ahead although the face is a suspended subject''s or, when enrolling, seems
            to be another

            person''s or a print. The default is `false`.'
          examples:
          - false
        revision:
          anyOf:
          - type: integer
            maximum: 9007199254740992.0
            minimum: 0.0
          - type: 'null'
          title: Revision
          description: 'The visit''s `revision` as you saw it. If the visit has changed since and a user
            has set its

            name, the call is refused.'
        subject:
          anyOf:
          - type: string
            maxLength: 128
            minLength: 1
            description: Unicode text without '/' or control characters, and not '.' or '..'.
          - type: 'null'
          title: Subject
          description: An enrolled subject, or null to remove the name.
          examples:
          - Ada
      additionalProperties: false
      type: object
      required:
      - subject
      title: VisitChange
    VisitEnrollment:
      properties:
        visit:
          $ref: '#/components/schemas/Visit'
        visits_changed:
          type: integer
          title: Visits Changed
          description: This visit, those linked to it, and those that were decided again with another
            result.
        samples_withdrawn:
          type: integer
          title: Samples Withdrawn
          description: What these visits had taught their old subject. That subject stays, even if it
            is empty.
          default: 0
        emptied:
          items:
            type: string
          type: array
          title: Emptied
          description: The subjects that have no samples left. They match nobody, even if they are suspended.
        still_recognised_as:
          items:
            type: string
          type: array
          title: Still Recognised As
          description: After a correction, other subjects that this face still matches.
        taught_by:
          items:
            type: string
          type: array
          title: Taught By
          description: 'The other visits from which those subjects learned this face. To take that back
            too, send

            the same request with `withdraw`.'
        enrollment:
          $ref: '#/components/schemas/Enrollment'
      type: object
      required:
      - visit
      - visits_changed
      - enrollment
      title: VisitEnrollment
    VisitErasure:
      properties:
        force:
          type: boolean
          title: Force
          description: Erase it although it taught a suspended subject all of its samples. The default
            is `false`.
          examples:
          - false
        visits:
          items:
            type: string
            pattern: ^[A-Za-z0-9._-]{8,64}$
            examples:
            - 5d41402abc4b2a76
          type: array
          maxItems: 1000
          minItems: 1
          title: Visits
          description: Those that do not exist are passed over.
          examples:
          - - 5d41402abc4b2a76
      additionalProperties: false
      type: object
      required:
      - visits
      title: VisitErasure
    VisitMatch:
      properties:
        id:
          type: string
          title: Id
        camera:
          type: string
          title: Camera
        subject:
          anyOf:
          - type: string
          - type: 'null'
          title: Subject
          description: Null unless the decision is `match`.
        decision:
          type: string
          enum:
          - match
          - unknown
          - uncalibrated
          title: Decision
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why there is no match, in words.
          examples:
          - null
        cause:
          anyOf:
          - type: string
            enum:
            - empty_gallery
            - too_few_subjects
            - too_far
            - tie
            - poor_faces
            - not_aligned
            - suspended
            - unconfirmed
            - not_live
          - type: 'null'
          title: Cause
          description: Why there is no match, for programs. Null if a user removed the name.
          examples:
          - null
        resembles:
          anyOf:
          - type: string
          - type: 'null'
          title: Resembles
          description: With the cause `suspended` or `not_live`, the subject whose face it is.
          examples:
          - null
        metadata:
          additionalProperties: true
          type: object
          title: Metadata
          description: Today's metadata of the named subject, or of the suspended one.
        named_by_user:
          type: boolean
          title: Named By User
          description: Whether a user set or removed the name. Later sets then leave it as it is.
        visitor:
          type: string
          title: Visitor
          description: Unknown visits that show one person have the same value, which stays once they
            are named.
        liveness:
          $ref: '#/components/schemas/Liveness'
        candidates:
          items:
            $ref: '#/components/schemas/VisitCandidate'
          type: array
          title: Candidates
        started_at:
          type: string
          format: date-time
          title: Started At
        ended_at:
          type: string
          format: date-time
          title: Ended At
          description: When the person was last seen.
        ongoing:
          type: boolean
          title: Ongoing
        has_face:
          type: boolean
          title: Has Face
          description: False if the set was vectors, and once its faces have expired.
        revision:
          type: integer
          title: Revision
          description: Grows with every change to a visit of the gallery. It is the id of the event.
        angle:
          type: number
          title: Angle
          description: The minimal principal angle to the probe, or to the probe with its sure matches
            added.
        false_match_chance:
          type: number
          title: False Match Chance
          description: The chance that a stranger would come this near anywhere in the search. 0 if confirmed.
        confirmed:
          type: boolean
          title: Confirmed
        crop:
          anyOf:
          - type: string
          - type: 'null'
          title: Crop
          description: With `crops=true`, its kept face as a JPEG in base64.
      type: object
      required:
      - id
      - camera
      - subject
      - decision
      - reason
      - named_by_user
      - visitor
      - liveness
      - candidates
      - started_at
      - ended_at
      - ongoing
      - has_face
      - revision
      - angle
      - false_match_chance
      - confirmed
      title: VisitMatch
    VisitNaming:
      properties:
        visit:
          $ref: '#/components/schemas/Visit'
        visits_changed:
          type: integer
          title: Visits Changed
          description: This visit, those linked to it, and those that were decided again with another
            result.
        samples_withdrawn:
          type: integer
          title: Samples Withdrawn
          description: What these visits had taught their old subject. That subject stays, even if it
            is empty.
          default: 0
        emptied:
          items:
            type: string
          type: array
          title: Emptied
          description: The subjects that have no samples left. They match nobody, even if they are suspended.
        still_recognised_as:
          items:
            type: string
          type: array
          title: Still Recognised As
          description: After a correction, other subjects that this face still matches.
        taught_by:
          items:
            type: string
          type: array
          title: Taught By
          description: 'The other visits from which those subjects learned this face. To take that back
            too, send

            the same request with `withdraw`.'
      type: object
      required:
      - visit
      - visits_changed
      title: VisitNaming
    VisitPage:
      properties:
        visits:
          items:
            $ref: '#/components/schemas/Visit'
          type: array
          title: Visits
          description: The latest to start comes first.
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
        revision:
          type: integer
          title: Revision
          description: The event stream continues from here with no gap.
        visitors:
          additionalProperties:
            type: integer
          type: object
          title: Visitors
          description: For each unknown `visitor` on this page, how many of their visits are stored.
        kept_since:
          type: string
          format: date-time
          title: Kept Since
          description: Retention may have erased visits that started before this time.
      type: object
      required:
      - visits
      - next
      - revision
      - kept_since
      title: VisitPage
    VisitSearchResult:
      properties:
        truncated:
          type: boolean
          title: Truncated
          description: More may match than `limit` lets this answer list.
        withheld:
          type: integer
          title: Withheld
          description: Matches that are left out, since they would name a suspended person.
        searched:
          type: integer
          title: Searched
        false_match_rate:
          type: number
          title: False Match Rate
        inputs:
          items:
            $ref: '#/components/schemas/InputReport'
          type: array
          title: Inputs
        matches:
          items:
            $ref: '#/components/schemas/VisitMatch'
          type: array
          title: Matches
          description: Those that the probe itself matches come first, the surest of them first.
        possible:
          items:
            $ref: '#/components/schemas/VisitMatch'
          type: array
          title: Possible
          description: A few that come near, for a person to look through. Some will be strangers.
        not_searched:
          type: integer
          title: Not Searched
          description: Visits that still have the vectors of the model from before a rebuild.
      type: object
      required:
      - truncated
      - withheld
      - searched
      - false_match_rate
      - inputs
      - matches
      - possible
      - not_searched
      title: VisitSearchResult
    FormEnrollment:
      type: object
      required:
      - files
      properties:
        files:
          type: array
          minItems: 1
          items:
            type: string
            format: binary
            anyOf:
            - type: string
              format: binary
            - {}
            example: ''
          example:
          - ''
        metadata:
          type: string
          example: '{"team": "analysis"}'
      additionalProperties: false
    FormSet:
      type: object
      required:
      - files
      properties:
        files:
          type: array
          minItems: 1
          items:
            type: string
            format: binary
            anyOf:
            - type: string
              format: binary
            - {}
            example: ''
          example:
          - ''
      additionalProperties: false
    FormPair:
      type: object
      required:
      - left
      - right
      properties:
        left:
          type: array
          minItems: 1
          items:
            type: string
            format: binary
            anyOf:
            - type: string
              format: binary
            - {}
            example: ''
          example:
          - ''
        right:
          type: array
          minItems: 1
          items:
            type: string
            format: binary
            anyOf:
            - type: string
              format: binary
            - {}
            example: ''
          example:
          - ''
      additionalProperties: false
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: An API key.
    token:
      type: http
      scheme: bearer
      description: The token of one capture session.
  examples:
    internal_error:
      summary: The server failed.
      value:
        type: urn:facespan:problem:internal_error
        title: The server failed.
        status: 500
        code: internal_error
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    bad_request:
      summary: The request could not be parsed.
      value:
        type: urn:facespan:problem:bad_request
        title: The request could not be parsed.
        status: 400
        code: bad_request
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    unauthorized:
      summary: The key is missing, wrong, revoked or expired.
      value:
        type: urn:facespan:problem:unauthorized
        title: The key is missing, wrong, revoked or expired.
        status: 401
        code: unauthorized
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    forbidden:
      summary: The key does not allow this.
      value:
        type: urn:facespan:problem:forbidden
        title: The key does not allow this.
        status: 403
        code: forbidden
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    not_found:
      summary: The resource was not found.
      value:
        type: urn:facespan:problem:not_found
        title: The resource was not found.
        status: 404
        code: not_found
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    method_not_allowed:
      summary: The path does not take this method.
      value:
        type: urn:facespan:problem:method_not_allowed
        title: The path does not take this method.
        status: 405
        code: method_not_allowed
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    conflict:
      summary: The request conflicts with what is stored.
      value:
        type: urn:facespan:problem:conflict
        title: The request conflicts with what is stored.
        status: 409
        code: conflict
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    space_changed:
      summary: The gallery was made with other models or preprocessing.
      value:
        type: urn:facespan:problem:space_changed
        title: The gallery was made with other models or preprocessing.
        status: 409
        code: space_changed
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    precondition_failed:
      summary: What the request expected to find has changed.
      value:
        type: urn:facespan:problem:precondition_failed
        title: What the request expected to find has changed.
        status: 412
        code: precondition_failed
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    too_large:
      summary: The input passes a limit.
      value:
        type: urn:facespan:problem:too_large
        title: The input passes a limit.
        status: 413
        code: too_large
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    invalid_request:
      summary: The request is not valid.
      value:
        type: urn:facespan:problem:invalid_request
        title: The request is not valid.
        status: 422
        code: invalid_request
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    unreadable:
      summary: A file is not an image or video that can be read.
      value:
        type: urn:facespan:problem:unreadable
        title: A file is not an image or video that can be read.
        status: 422
        code: unreadable
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    nothing_usable:
      summary: No input of the set could be used.
      value:
        type: urn:facespan:problem:nothing_usable
        title: No input of the set could be used.
        status: 422
        code: nothing_usable
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    mixed_people:
      summary: The set shows several people, and none is in the majority.
      value:
        type: urn:facespan:problem:mixed_people
        title: The set shows several people, and none is in the majority.
        status: 422
        code: mixed_people
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    rank_too_high:
      summary: The rank passes a quarter of the dimension.
      value:
        type: urn:facespan:problem:rank_too_high
        title: The rank passes a quarter of the dimension.
        status: 422
        code: rank_too_high
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    bad_labels:
      summary: The training labels cannot be used.
      value:
        type: urn:facespan:problem:bad_labels
        title: The training labels cannot be used.
        status: 422
        code: bad_labels
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    too_many_failures:
      summary: The subject's sessions have failed too often in a row.
      value:
        type: urn:facespan:problem:too_many_failures
        title: The subject's sessions have failed too often in a row.
        status: 429
        code: too_many_failures
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    unavailable:
      summary: The server cannot do this now.
      value:
        type: urn:facespan:problem:unavailable
        title: The server cannot do this now.
        status: 503
        code: unavailable
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    models_unavailable:
      summary: The face models are missing.
      value:
        type: urn:facespan:problem:models_unavailable
        title: The face models are missing.
        status: 503
        code: models_unavailable
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    database_unavailable:
      summary: The database cannot be reached.
      value:
        type: urn:facespan:problem:database_unavailable
        title: The database cannot be reached.
        status: 503
        code: database_unavailable
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    index_unavailable:
      summary: A part of the index cannot be reached.
      value:
        type: urn:facespan:problem:index_unavailable
        title: A part of the index cannot be reached.
        status: 503
        code: index_unavailable
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    overloaded:
      summary: The work queue is full.
      value:
        type: urn:facespan:problem:overloaded
        title: The work queue is full.
        status: 503
        code: overloaded
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
    storage_full:
      summary: The disk is full.
      value:
        type: urn:facespan:problem:storage_full
        title: The disk is full.
        status: 507
        code: storage_full
        message: The rule, the value seen and the remedy.
        detail: The rule, the value seen and the remedy.
