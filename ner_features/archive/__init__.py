"""Facts of the archive: repeated page text, which articles are one story, and which keys are one entity.

They depend on the standing articles, never on how those were divided into nights. Each is a plain function from
tables to tables, and reads only the small rows that tasks leave for each article.
"""
