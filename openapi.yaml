openapi: 3.1.0
info:
  title: Facespan
  summary: Recognise a person from a set of images. Angles are in radians.
  version: 0.1.0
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
      x-scope: any
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}:
    put:
      tags:
      - galleries
      summary: Put Gallery
      description: Create a gallery. For one that exists, settings that are left out stay as they are.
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
      requestBody:
        content:
          application/json:
            schema:
              anyOf:
              - $ref: '#/components/schemas/GallerySettings'
              - type: 'null'
              title: Settings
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
      x-scope: admin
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
      x-scope: any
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
      x-scope: admin
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/export:
    get:
      tags:
      - galleries
      summary: Export Gallery
      description: 'A backup: a header, one line for each subject, and a trailer with their count.'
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
      responses:
        '200':
          description: Successful Response
          content:
            application/x-ndjson:
              schema:
                type: string
              example: '{"subject": "Ada", "vectors": [[0.5, -0.1, 0.8, 0.3]]}

                '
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
      x-scope: export
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/import:
    post:
      tags:
      - galleries
      summary: Import Gallery
      description: Restore an export, creating the gallery if need be, or load lines of subject and vectors.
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
      x-scope: enroll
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
            example: '{"subject": "Ada", "vectors": [[0.5, -0.1, 0.8, 0.3]]}

              '
      security:
      - key: []
  /v1/galleries/{gallery}/subjects/{subject}/samples:
    post:
      tags:
      - subjects
      summary: Enroll Set
      description: Enroll a set as a new subject, or add it to one. An image sent twice counts once.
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
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
      - name: force
        in: query
        required: false
        schema:
          type: boolean
          description: Enroll faces that seem to be another person's.
          default: false
          title: Force
        description: Enroll faces that seem to be another person's.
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
      x-scope: enroll
      x-whole-server: false
      requestBody:
        required: true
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
              additionalProperties: false
          application/json:
            schema:
              $ref: '#/components/schemas/JsonSet'
            example:
              vectors:
              - - 0.5
                - -0.1
                - 0.8
                - 0.3
              - - 0.4
                - -0.2
                - 0.9
                - 0.1
      security:
      - key: []
  /v1/galleries/{gallery}/subjects:
    get:
      tags:
      - subjects
      summary: List Subjects
      description: One page of a gallery's subjects.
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
      x-scope: enroll
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/subjects/{subject}:
    get:
      tags:
      - subjects
      summary: Read Subject
      description: A subject with the ids of its samples.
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
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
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
      x-scope: enroll
      x-whole-server: false
      security:
      - key: []
    patch:
      tags:
      - subjects
      summary: Change Subject
      description: Rename a subject, or set its metadata.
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
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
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
      x-scope: enroll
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
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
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
      x-scope: enroll
      x-whole-server: false
      security:
      - key: []
  /v1/galleries/{gallery}/subjects/{subject}/samples/{id}:
    delete:
      tags:
      - subjects
      summary: Erase Sample
      description: Erase one sample. With its last sample, the subject is erased.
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
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
      - name: id
        in: path
        required: true
        schema:
          type: string
          examples:
          - 3f9a0c51b7de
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
      x-scope: enroll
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
      x-scope: match
      x-whole-server: false
      requestBody:
        required: true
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
              additionalProperties: false
          application/json:
            schema:
              $ref: '#/components/schemas/JsonSet'
            example:
              vectors:
              - - 0.5
                - -0.1
                - 0.8
                - 0.3
              - - 0.4
                - -0.2
                - 0.9
                - 0.1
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
      x-scope: match
      x-whole-server: false
      requestBody:
        required: true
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
              additionalProperties: false
          application/json:
            schema:
              $ref: '#/components/schemas/JsonSet'
            example:
              vectors:
              - - 0.5
                - -0.1
                - 0.8
                - 0.3
              - - 0.4
                - -0.2
                - 0.9
                - 0.1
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
      - name: subject
        in: path
        required: true
        schema:
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          title: Subject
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
      x-scope: match
      x-whole-server: false
      requestBody:
        required: true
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
              additionalProperties: false
          application/json:
            schema:
              $ref: '#/components/schemas/JsonSet'
            example:
              vectors:
              - - 0.5
                - -0.1
                - 0.8
                - 0.3
              - - 0.4
                - -0.2
                - 0.9
                - 0.1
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
          anyOf:
          - enum:
            - auto
            - full
            type: string
          - type: integer
            maximum: 4096
            minimum: 1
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
          description: Only in `invariant`; the built-in mapper by default.
          title: Mapper
        description: Only in `invariant`; the built-in mapper by default.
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
      x-scope: match
      x-whole-server: false
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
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
                right:
                  type: array
                  minItems: 1
                  items:
                    type: string
                    format: binary
              additionalProperties: false
          application/json:
            schema:
              $ref: '#/components/schemas/JsonPair'
            example:
              left:
                vectors:
                - - 0.5
                  - -0.1
                  - 0.8
                  - 0.3
                - - 0.4
                  - -0.2
                  - 0.9
                  - 0.1
              right:
                vectors:
                - - 0.5
                  - -0.1
                  - 0.8
                  - 0.3
                - - 0.4
                  - -0.2
                  - 0.9
                  - 0.1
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
          description: The rates at which to count misses. Repeat the parameter for several.
          default:
          - 0.01
          - 0.001
          - 0.0001
          title: False Match Rate
        description: The rates at which to count misses. Repeat the parameter for several.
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
      x-scope: export
      x-whole-server: false
      security:
      - key: []
  /v1/features:
    post:
      tags:
      - mappers
      summary: Map Faces
      description: The invariant vector of each face, in order, with its estimated nuisance values.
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
          description: '`aligned` takes each whole image as the face, and needs no download.'
          default: detect
          title: Crop
        description: '`aligned` takes each whole image as the face, and needs no download.'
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
          type: string
          minLength: 1
          maxLength: 128
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          default: builtin
          title: Mapper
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
      x-scope: match
      x-whole-server: false
      requestBody:
        required: true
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
              additionalProperties: false
          application/json:
            schema:
              $ref: '#/components/schemas/JsonSet'
            example:
              vectors:
              - - 0.5
                - -0.1
                - 0.8
                - 0.3
              - - 0.4
                - -0.2
                - 0.9
                - 0.1
      security:
      - key: []
  /v1/mappers:
    post:
      tags:
      - mappers
      summary: Train Mapper
      description: 'Start training from `files` (images, or one zip) and `labels`, then poll the mapper.


        `labels` is a CSV with the columns `file`, `subject` and one for each nuisance. With

        `crop=detect`, a folder for each person is enough: yaw and light are then estimated.'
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
      x-scope: admin
      x-whole-server: true
      requestBody:
        required: true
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
                labels:
                  type: string
                  format: binary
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
      x-scope: any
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
      x-scope: any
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
      x-scope: admin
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
      - name: crop
        in: query
        required: false
        schema:
          enum:
          - detect
          - aligned
          type: string
          description: '`aligned` takes each whole image as the face, and needs no download.'
          default: detect
          title: Crop
        description: '`aligned` takes each whole image as the face, and needs no download.'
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
      x-scope: match
      x-whole-server: false
      requestBody:
        required: true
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
              additionalProperties: false
          application/json:
            schema:
              $ref: '#/components/schemas/JsonSet'
            example:
              vectors:
              - - 0.5
                - -0.1
                - 0.8
                - 0.3
              - - 0.4
                - -0.2
                - 0.9
                - 0.1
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
      x-scope: admin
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
      x-scope: admin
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
      x-scope: admin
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
      x-scope: admin
      x-whole-server: true
      security:
      - key: []
  /metrics:
    get:
      tags:
      - operations
      summary: Read Metrics
      description: Request and stage times, in Prometheus's text format.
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
      x-scope: admin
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
      description: The database answers too. Needs no key.
      operationId: check_ready
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        '503':
          description: database_unavailable
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                database_unavailable:
                  $ref: '#/components/examples/database_unavailable'
components:
  schemas:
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
          description: A surrogate, so that the trail outlives an erasure without naming anyone.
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
          description: On the images' own pixels.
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
          description: The largest angle that counts as a match for this subject; null when uncalibrated.
        metadata:
          additionalProperties: true
          type: object
          title: Metadata
      type: object
      required:
      - subject
      - angle
      - threshold
      - metadata
      title: Candidate
    Comparison:
      properties:
        angles:
          items:
            type: number
          type: array
          title: Angles
          description: All principal angles, smallest first.
        decision:
          type: string
          enum:
          - match
          - unknown
          - uncalibrated
          title: Decision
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
      - angles
      - decision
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
        inputs:
          items:
            $ref: '#/components/schemas/InputReport'
          type: array
          title: Inputs
        also_matches:
          items:
            $ref: '#/components/schemas/Candidate'
          type: array
          title: Also Matches
          description: Other subjects that seem to be this person. In `embedding`, for keys that may match.
      type: object
      required:
      - subject
      - samples
      - rank
      - inputs
      - also_matches
      title: Enrollment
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
          description: The rate counts searches of all evaluated subjects by someone who is not among
            them.
      type: object
      required:
      - false_match_rate
      - verify
      - identify
      title: ErrorRates
      description: Each point is null where the trial was too small to show the rate.
    Evaluation:
      properties:
        subjects:
          type: integer
          title: Subjects
          description: How many took part in the trial.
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
          $ref: '#/components/schemas/Spread'
        non_match:
          $ref: '#/components/schemas/Spread'
        overlaps:
          type: integer
          title: Overlaps
          description: Match angles that reach the smallest non-match angle. 0 is perfect separation.
        rank1:
          type: number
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
          $ref: '#/components/schemas/Plots'
      type: object
      required:
      - subjects
      - examined
      - enroll_size
      - probe_size
      - draws
      - match
      - non_match
      - overlaps
      - rank1
      - error_rates
      - duplicates
      - mislabels
      - plots
      title: Evaluation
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
          description: Of unit length.
        nuisance:
          additionalProperties:
            anyOf:
            - type: number
            - type: string
          type: object
          title: Nuisance
        box:
          anyOf:
          - prefixItems:
            - type: integer
            - type: integer
            - type: integer
            - type: integer
            type: array
            maxItems: 4
            minItems: 4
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
          type: string
          title: Mapper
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
          default: auto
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
          description: Only in `invariant`; the built-in mapper by default.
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
        gallery:
          type: string
          title: Gallery
        subjects:
          type: integer
          title: Subjects
        fingerprint:
          type: string
          title: Fingerprint
          description: Stands for the models and preprocessing that the samples were made with.
      type: object
      required:
      - gallery
      - subjects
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
          default: embedding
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
          default: auto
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
          description: Only in `invariant`; the built-in mapper by default.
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
      additionalProperties: false
      type: object
      title: GallerySettings
      examples:
      - crop: aligned
        space: pixels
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
        subject:
          anyOf:
          - type: string
          - type: 'null'
          title: Subject
          description: The first candidate if the decision is `match`, and otherwise null.
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why there is no match.
        candidates:
          items:
            $ref: '#/components/schemas/Candidate'
          type: array
          title: Candidates
        inputs:
          items:
            $ref: '#/components/schemas/InputReport'
          type: array
          title: Inputs
      type: object
      required:
      - decision
      - subject
      - reason
      - candidates
      - inputs
      title: Identification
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
          title: Status
        detail:
          anyOf:
          - type: string
          - type: 'null'
          title: Detail
          description: Why the input was left out.
        box:
          anyOf:
          - prefixItems:
            - type: integer
            - type: integer
            - type: integer
            - type: integer
            type: array
            maxItems: 4
            minItems: 4
          - type: 'null'
          title: Box
          description: The chosen face as x, y, width and height, in pixels of the picture as it is shown.
        faces:
          type: integer
          title: Faces
          description: How many faces were found in a photo, or picked from a clip.
          default: 0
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
          default: null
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
          default: null
          title: Vectors
      title: JsonSet
      type: object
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
            - enroll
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
          description: Unicode text without '/' or control characters, and not '.' or '..'.
          default: unnamed
          examples:
          - front door
        scopes:
          items:
            type: string
            enum:
            - match
            - enroll
            - export
            - admin
          type: array
          maxItems: 4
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
      additionalProperties: false
      type: object
      required:
      - scopes
      title: KeyRequest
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
    Metrics:
      properties:
        discriminability:
          $ref: '#/components/schemas/BeforeAfter'
          description: 'D: the share of variance that lies between people, 0 to 1.'
        rank1:
          $ref: '#/components/schemas/BeforeAfter'
          description: The share of images named rightly with one image of each person enrolled, 0 to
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
            - enroll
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
          anyOf:
          - items:
              type: number
            type: array
          - items:
              type: string
            type: array
          title: Values
          description: The centres of the bins, or the labels.
      type: object
      required:
      - name
      - kind
      - values
      title: NuisanceInfo
    OperatingPoint:
      properties:
        threshold:
          type: number
          title: Threshold
          description: Angles under this count as a match.
        miss_rate:
          type: number
          title: Miss Rate
      type: object
      required:
      - threshold
      - miss_rate
      title: OperatingPoint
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
        subject:
          anyOf:
          - type: string
          - type: 'null'
          title: Subject
          description: The first candidate if the decision is `match`, and otherwise null.
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why there is no match.
        candidates:
          items:
            $ref: '#/components/schemas/Candidate'
          type: array
          title: Candidates
        sightings:
          items:
            $ref: '#/components/schemas/Sighting'
          type: array
          title: Sightings
      type: object
      required:
      - decision
      - subject
      - reason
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
        title:
          title: Title
          type: string
        status:
          title: Status
          type: integer
        code:
          description: Stable; the thing for programs to test.
          title: Code
          type: string
        detail:
          title: Detail
          type: string
      required:
      - title
      - status
      - code
      - detail
      title: Problem
      type: object
    SampleInfo:
      properties:
        id:
          type: string
          pattern: ^[0-9a-f]{12}$
          title: Id
        source:
          type: integer
          exclusiveMaximum: 2147483648.0
          minimum: 0.0
          title: Source
          description: Samples from one clip have the same source.
        name:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          title: Name
      type: object
      required:
      - id
      - source
      title: SampleInfo
    Sighting:
      properties:
        index:
          type: integer
          title: Index
          description: Of the input.
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        box:
          anyOf:
          - prefixItems:
            - type: integer
            - type: integer
            - type: integer
            - type: integer
            type: array
            maxItems: 4
            minItems: 4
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
      - name
      - box
      - time
      title: Sighting
    SkippedFile:
      properties:
        name:
          type: string
          title: Name
        reason:
          type: string
          title: Reason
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
        sample_details:
          items:
            $ref: '#/components/schemas/SampleInfo'
          type: array
          title: Sample Details
      type: object
      required:
      - subject
      - samples
      - rank
      - metadata
      - enrolled_at
      - sample_details
      title: SubjectInfo
    SubjectPage:
      properties:
        subjects:
          items:
            $ref: '#/components/schemas/SubjectSummary'
          type: array
          title: Subjects
          description: In the order in which they were first enrolled.
        next:
          anyOf:
          - type: integer
          - type: 'null'
          title: Next
      type: object
      required:
      - subjects
      - next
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
      type: object
      required:
      - subject
      - samples
      - rank
      - metadata
      - enrolled_at
      title: SubjectSummary
    SuspectedDuplicate:
      properties:
        subjects:
          prefixItems:
          - type: string
          - type: string
          type: array
          maxItems: 2
          minItems: 2
          title: Subjects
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
        angle:
          type: number
          title: Angle
        threshold:
          anyOf:
          - type: number
          - type: 'null'
          title: Threshold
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
  securitySchemes:
    key:
      type: http
      scheme: bearer
  examples:
    internal_error:
      summary: The server failed.
      value:
        title: The server failed.
        status: 500
        code: internal_error
        detail: The rule, the value seen and the remedy.
    bad_request:
      summary: The request could not be parsed.
      value:
        title: The request could not be parsed.
        status: 400
        code: bad_request
        detail: The rule, the value seen and the remedy.
    unauthorized:
      summary: The key is missing, wrong or revoked.
      value:
        title: The key is missing, wrong or revoked.
        status: 401
        code: unauthorized
        detail: The rule, the value seen and the remedy.
    forbidden:
      summary: The key does not allow this.
      value:
        title: The key does not allow this.
        status: 403
        code: forbidden
        detail: The rule, the value seen and the remedy.
    not_found:
      summary: There is no such thing.
      value:
        title: There is no such thing.
        status: 404
        code: not_found
        detail: The rule, the value seen and the remedy.
    method_not_allowed:
      summary: The path does not take this method.
      value:
        title: The path does not take this method.
        status: 405
        code: method_not_allowed
        detail: The rule, the value seen and the remedy.
    conflict:
      summary: The request conflicts with what is stored.
      value:
        title: The request conflicts with what is stored.
        status: 409
        code: conflict
        detail: The rule, the value seen and the remedy.
    space_changed:
      summary: The gallery was made with other models or preprocessing.
      value:
        title: The gallery was made with other models or preprocessing.
        status: 409
        code: space_changed
        detail: The rule, the value seen and the remedy.
    too_large:
      summary: The input passes a limit.
      value:
        title: The input passes a limit.
        status: 413
        code: too_large
        detail: The rule, the value seen and the remedy.
    invalid_request:
      summary: The request is not valid.
      value:
        title: The request is not valid.
        status: 422
        code: invalid_request
        detail: The rule, the value seen and the remedy.
    unreadable:
      summary: A file is not an image or video that can be read.
      value:
        title: A file is not an image or video that can be read.
        status: 422
        code: unreadable
        detail: The rule, the value seen and the remedy.
    nothing_usable:
      summary: No input of the set could be used.
      value:
        title: No input of the set could be used.
        status: 422
        code: nothing_usable
        detail: The rule, the value seen and the remedy.
    mixed_people:
      summary: The set shows several people, and none is in the majority.
      value:
        title: The set shows several people, and none is in the majority.
        status: 422
        code: mixed_people
        detail: The rule, the value seen and the remedy.
    rank_too_high:
      summary: The rank passes a quarter of the dimension.
      value:
        title: The rank passes a quarter of the dimension.
        status: 422
        code: rank_too_high
        detail: The rule, the value seen and the remedy.
    bad_labels:
      summary: The training labels cannot be used.
      value:
        title: The training labels cannot be used.
        status: 422
        code: bad_labels
        detail: The rule, the value seen and the remedy.
    unavailable:
      summary: The server cannot do this now.
      value:
        title: The server cannot do this now.
        status: 503
        code: unavailable
        detail: The rule, the value seen and the remedy.
    models_unavailable:
      summary: The face models are missing.
      value:
        title: The face models are missing.
        status: 503
        code: models_unavailable
        detail: The rule, the value seen and the remedy.
    database_unavailable:
      summary: The database cannot be reached.
      value:
        title: The database cannot be reached.
        status: 503
        code: database_unavailable
        detail: The rule, the value seen and the remedy.
    index_unavailable:
      summary: A part of the index cannot be reached.
      value:
        title: A part of the index cannot be reached.
        status: 503
        code: index_unavailable
        detail: The rule, the value seen and the remedy.
    overloaded:
      summary: The work queue is full.
      value:
        title: The work queue is full.
        status: 503
        code: overloaded
        detail: The rule, the value seen and the remedy.
    storage_full:
      summary: The disk is full.
      value:
        title: The disk is full.
        status: 507
        code: storage_full
        detail: The rule, the value seen and the remedy.
