# Usual names of each field, best first. Case, accents, spaces, "_" and "-" do not matter.
# The English names apply to every language.
fields:
  id: [id, article_id, doc_id, document_id, news_id, post_id, story_id, item_id, uid, uuid, identifier]
  guid: [guid, urn]
  url: [url, canonical_url, article_url, link, permalink, web_url, source_url, href, uri]
  source: [source, source_name, outlet, publisher, newspaper, publication, site, site_name, website, source_domain,
           domain, provider, agency]
  section: [section, section_name, category, rubric]
  title: [title, headline, article_title, post_title, heading]
  text: [text, full_text, article_text, body_text, content_text, main_text, plain_text, article_body, body, content, article_content,
         post_content, article, story, body_html]
  published: [published, published_at, date_published, publication_date, publish_date, published_date, pub_date,
              date_publish, published_on, published_time, publish_time, article_date, post_date, date, datetime,
              issued, first_created]
  page: [page, page_number, page_no]
  version: [version, revision, rev]
  updated: [updated, updated_at, modified, modified_at, date_modified, date_updated, last_modified, last_updated,
            update_time, updated_time, update_date, updated_date, updated_on, modified_date, modified_time,
            date_modify, post_modified, version_created]
  withdrawn: [withdrawn, is_withdrawn, deleted, is_deleted, retracted, canceled, cancelled, withdrawn_at, deleted_at]
  status: [pub_status, status, post_status, state, action, operation, op]
  visibility: [visibility]
  draft: [draft, is_draft]
  private: [private, is_private]
  embargo: [embargoed, embargo, embargo_until, embargoed_until, embargo_date, embargo_time, is_embargoed]
  http_status: [http_status, status_code, http_status_code, http_code, response_code, response_status]
  post_type: [post_type]
  # The text, where there is no other and no longer prose.
  summary: [description, summary, abstract, lead, excerpt, snippet, teaser, subtitle]
  # The date of publication, where there is no other and the values bear it out.
  created: [timestamp, created_at, created, time, year/month/day, dt]
  # These show that a table comes from an annotation tool, whose `created` is not the article's.
  annotation: [annotator, annotator_id, annotation_id, annotations, lead_time]
# Values of `status`, by what they mean. A word that also says how an event or a product fared does not belong here.
withdrawn: [withdrawn, withdraw, withdrawal, withheld, canceled, cancelled, cancel, killed, kill, deleted, delete,
            retracted, retract, removed, remove, trash, trashed]
private: [private, unpublished, unpublish, hidden]
draft: [draft, auto-draft, pending, pending review, in review]
scheduled: [scheduled, future]
embargoed: [embargoed, embargo]
# Values of a flag such as `deleted`.
"yes": ["true", t, "yes", "y", "1", x]
"no": ["false", f, "no", "n", "0", none]
# Words that mark a printed time as morning or afternoon.
am: [am]
pm: [pm]
# How a page announces its date of publication.
published_labels: [published, posted]
