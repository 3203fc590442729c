# Run ./dev dist first. docs/operations.md shows how to start it.
FROM eclipse-temurin:21-jre
COPY dist/sluice /opt/sluice
RUN useradd --system --uid 10001 sluice && install -d -o sluice /data
USER 10001
WORKDIR /data
VOLUME /data
# As defaults, so that a mounted file of settings wins.
ENV PATH=/opt/sluice/bin:$PATH SLUICE_DEFAULT_HOST=0.0.0.0 SLUICE_DEFAULT_STORE=sqlite:/data/sluice.db
EXPOSE 8080
ENTRYPOINT ["sluice"]
CMD ["serve"]
